// The Cholesky factorisation of a Hermitian positive definite matrix, and solving and inverting
// with it. types.hpp has the rules for all arguments.
#pragma once

#include <furl/la/types.hpp>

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

/// Inverts a triangular matrix. If its diagonal has a zero, `info` names the first and `a` is
/// unchanged.
template <Scalar T>
[[nodiscard]] FactorStatus trtri(Context& context, Uplo uplo, Diag diag, TiledMatrix<T>& a);

/// Overwrites the triangle L with that of L^H L, or U with that of U U^H.
template <Scalar T>
void lauum(Context& context, Uplo uplo, TiledMatrix<T>& a);

/// Overwrites the factor that potrf left with that triangle of the inverse of A. `info` is trtri's.
template <Scalar T>
[[nodiscard]] FactorStatus potri(Context& context, Uplo uplo, TiledMatrix<T>& a);

}  // namespace furl::la
