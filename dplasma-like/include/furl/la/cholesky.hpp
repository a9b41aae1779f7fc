// The Cholesky factorisation of a Hermitian positive definite matrix, and solving with it.
//
// All three routines are collective. `a` is square, with square tiles. `b` has the rows and the
// tile rows of `a`, any columns and any distribution, and shares no memory with `a`. Both belong
// to `context`. Otherwise every rank throws an Error before any entry has changed.
#pragma once

#include <furl/context.hpp>
#include <furl/la/types.hpp>
#include <furl/scalar.hpp>
#include <furl/tiled_matrix.hpp>

namespace furl::la {

/// Overwrites the `uplo` triangle of `a` with L, where A = L L^H, or with U, where A = U^H U.
/// If the leading minor of order `info` is not positive definite or holds NaN, the first
/// `info - 1` rows and columns hold their factor and the rest of the triangle is unspecified.
template <Scalar T>
[[nodiscard]] FactorStatus potrf(Context& context, Uplo uplo, TiledMatrix<T>& a);

/// Overwrites `b` with the solution of A X = B, where `a` holds the factor that potrf left.
template <Scalar T>
void potrs(Context& context, Uplo uplo, const TiledMatrix<T>& a, TiledMatrix<T>& b);

/// potrf and then, if that succeeded, potrs. Otherwise `b` is unchanged.
template <Scalar T>
[[nodiscard]] FactorStatus posv(Context& context, Uplo uplo, TiledMatrix<T>& a, TiledMatrix<T>& b);

}  // namespace furl::la
