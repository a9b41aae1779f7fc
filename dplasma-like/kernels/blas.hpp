// BLAS and LAPACK on the host's tiles, for the four precisions. The sizes come from the tiles, and
// the formulas are those of <furl/la/blas.hpp>. cuda_blas.hpp has the same calls for a GPU.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <furl/la/types.hpp>

namespace furl::la {

/// Says where a kernel runs: on the calling thread. A CudaStream in its place says on a GPU.
struct Host {};
inline constexpr Host host;

/// A tile that is only read. It takes no part in deducing T, so that a Tile<T> converts to it.
template <typename T>
using ConstTile = std::type_identity_t<Tile<const T>>;

template <typename T>
Tile<T> block(Tile<T> tile, Index row, Index column, Index rows, Index columns) {
  return {tile.data + row + column * tile.ld, rows, columns, tile.ld};
}

/// Whether a matrix equals its transpose or its adjoint.
enum class Symmetry { symmetric, hermitian };

/// An uninitialised tile that lasts for a body's work, from `scratch<T>(where, rows, columns)`.
template <typename T>
struct Scratch : Tile<T> {
  std::shared_ptr<void> memory;  ///< Null on a GPU, whose stream owns it.
};

template <Scalar T>
Scratch<T> scratch(Host /*where*/, Index rows, Index columns) {
  const std::shared_ptr<void> memory(operator new(rows* columns * sizeof(T)),
                                     [](void* bytes) { operator delete(bytes); });
  return {{static_cast<T*>(memory.get()), rows, columns, rows > 0 ? rows : 1}, memory};
}

}  // namespace furl::la

namespace furl::la::blas {

template <Scalar T>
void gemm(Host where, Op op_a, Op op_b, Factor<T> alpha, ConstTile<T> a, ConstTile<T> b,
          Factor<T> beta, Tile<T> c);

/// hemm or symm.
template <Scalar T>
void hemm(Host where, Symmetry symmetry, Side side, Uplo uplo, Factor<T> alpha, ConstTile<T> a,
          ConstTile<T> b, Factor<T> beta, Tile<T> c);

/// herk, with the real parts of the factors, or syrk. Any `op` but none is the symmetry's own.
template <Scalar T>
void herk(Host where, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha, ConstTile<T> a,
          Factor<T> beta, Tile<T> c);

/// her2k or syr2k, likewise.
template <Scalar T>
void her2k(Host where, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha, ConstTile<T> a,
           ConstTile<T> b, Factor<T> beta, Tile<T> c);

template <Scalar T>
void trmm(Host where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha, ConstTile<T> a,
          Tile<T> b);

template <Scalar T>
void trsm(Host where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha, ConstTile<T> a,
          Tile<T> b);

/// b = alpha op(a) + beta b, in that part of `b`. With a factor of 0 its matrix is not read, and
/// with 1 it is not multiplied, so this also copies and scales.
template <Scalar T>
void geadd(Host where, Part part, Op op, Factor<T> alpha, ConstTile<T> a, Factor<T> beta,
           Tile<T> b);

template <Scalar T>
void laset(Host where, Part part, Factor<T> off_diagonal, Factor<T> diagonal, Tile<T> a);

/// Returns the library's info. Not every library counts NaN as a bad pivot.
template <Scalar T>
Index potrf(Host where, Uplo uplo, Tile<T> a);

/// a = a^-1, for a triangle with no zero on its diagonal.
template <Scalar T>
void trtri(Host where, Uplo uplo, Diag diag, Tile<T> a);

}  // namespace furl::la::blas
