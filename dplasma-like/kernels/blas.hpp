// BLAS and LAPACK on the host's tiles, for the four precisions. The sizes come from the tiles.
#pragma once

#include <type_traits>

#include <furl/la/types.hpp>
#include <furl/scalar.hpp>
#include <furl/tile.hpp>

namespace furl::la {

enum class Op { none, adjoint };
enum class Side { left, right };

/// Says where a kernel runs: on the calling thread. A CudaStream in its place says on a GPU.
struct Host {};
inline constexpr Host host;

/// A tile that is only read. It takes no part in deducing T, so that a Tile<T> converts to it.
template <typename T>
using ConstTile = std::type_identity_t<Tile<const T>>;

}  // namespace furl::la

namespace furl::la::blas {

/// c = alpha op_a(a) op_b(b) + beta c.
template <Scalar T>
void gemm(Host where, Op op_a, Op op_b, std::type_identity_t<T> alpha, ConstTile<T> a,
          ConstTile<T> b, std::type_identity_t<T> beta, Tile<T> c);

/// c = alpha op(a) op(a)^H + beta c, in one triangle of `c`.
template <Scalar T>
void herk(Host where, Uplo uplo, Op op, Real<T> alpha, ConstTile<T> a, Real<T> beta, Tile<T> c);

/// b = op(a)^-1 b or b op(a)^-1, with one triangle of `a`.
template <Scalar T>
void trsm(Host where, Side side, Uplo uplo, Op op, ConstTile<T> a, Tile<T> b);

/// Returns the library's info. Not every library counts NaN as a bad pivot.
template <Scalar T>
Index potrf(Host where, Uplo uplo, Tile<T> a);

}  // namespace furl::la::blas
