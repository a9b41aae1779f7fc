// The calls of blas.hpp on a GPU's tiles, so that a step is written once for both places.
#pragma once

#include <cstddef>

#include "kernels/blas.hpp"
#include "kernels/cuda_kernels.hpp"

namespace furl::la {

template <Scalar T>
Scratch<T> scratch(CudaStream& where, Index rows, Index columns) {
  void* const memory = where.workspace(static_cast<std::size_t>(rows * columns) * sizeof(T));
  return {{static_cast<T*>(memory), rows, columns, rows > 0 ? rows : 1}, nullptr};
}

}  // namespace furl::la

namespace furl::la::blas {

template <Scalar T>
void gemm(CudaStream& where, Op op_a, Op op_b, Factor<T> alpha, ConstTile<T> a, ConstTile<T> b,
          Factor<T> beta, Tile<T> c) {
  cuda_kernels<T>().gemm(where, op_a, op_b, alpha, a, b, beta, c);
}

template <Scalar T>
void hemm(CudaStream& where, Symmetry symmetry, Side side, Uplo uplo, Factor<T> alpha,
          ConstTile<T> a, ConstTile<T> b, Factor<T> beta, Tile<T> c) {
  cuda_kernels<T>().hemm(where, symmetry, side, uplo, alpha, a, b, beta, c);
}

template <Scalar T>
void herk(CudaStream& where, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha, ConstTile<T> a,
          Factor<T> beta, Tile<T> c) {
  cuda_kernels<T>().herk(where, symmetry, uplo, op, alpha, a, beta, c);
}

template <Scalar T>
void her2k(CudaStream& where, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha, ConstTile<T> a,
           ConstTile<T> b, Factor<T> beta, Tile<T> c) {
  cuda_kernels<T>().her2k(where, symmetry, uplo, op, alpha, a, b, beta, c);
}

template <Scalar T>
void trmm(CudaStream& where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
          ConstTile<T> a, Tile<T> b) {
  cuda_kernels<T>().trmm(where, side, uplo, op, diag, alpha, a, b);
}

template <Scalar T>
void trsm(CudaStream& where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
          ConstTile<T> a, Tile<T> b) {
  cuda_kernels<T>().trsm(where, side, uplo, op, diag, alpha, a, b);
}

template <Scalar T>
void geadd(CudaStream& where, Part part, Op op, Factor<T> alpha, ConstTile<T> a, Factor<T> beta,
           Tile<T> b) {
  cuda_kernels<T>().geadd(where, part, op, alpha, a, beta, b);
}

template <Scalar T>
void laset(CudaStream& where, Part part, Factor<T> off_diagonal, Factor<T> diagonal, Tile<T> a) {
  cuda_kernels<T>().laset(where, part, off_diagonal, diagonal, a);
}

template <Scalar T>
void copy(auto& where, ConstTile<T> from, Tile<T> to) {
  geadd(where, Part::all, Op::none, 1, from, 0, to);
}

}  // namespace furl::la::blas
