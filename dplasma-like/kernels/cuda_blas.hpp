// The calls of blas.hpp on a GPU's tiles, so that a step is written once for both places.
#pragma once

#include <type_traits>

#include "kernels/blas.hpp"
#include "kernels/cuda_kernels.hpp"

namespace furl::la::blas {

template <Scalar T>
void gemm(CudaStream& where, Op op_a, Op op_b, std::type_identity_t<T> alpha, ConstTile<T> a,
          ConstTile<T> b, std::type_identity_t<T> beta, Tile<T> c) {
  cuda_kernels<T>().gemm(where, op_a, op_b, alpha, a, b, beta, c);
}

template <Scalar T>
void herk(CudaStream& where, Uplo uplo, Op op, Real<T> alpha, ConstTile<T> a, Real<T> beta,
          Tile<T> c) {
  cuda_kernels<T>().herk(where, uplo, op, alpha, a, beta, c);
}

template <Scalar T>
void trsm(CudaStream& where, Side side, Uplo uplo, Op op, ConstTile<T> a, Tile<T> b) {
  cuda_kernels<T>().trsm(where, side, uplo, op, a, b);
}

}  // namespace furl::la::blas
