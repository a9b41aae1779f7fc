// Norms, copies, sums and generators. types.hpp has the rules for all arguments, except that these
// routines take any tiles: only sizes must agree.
#pragma once

#include <cstdint>

#include <furl/la/types.hpp>

namespace furl::la {

enum class Norm { max, one, infinity, frobenius };

/// The norm of a general, a Hermitian, a symmetric or a trapezoidal matrix, on every rank. It is
/// NaN if any entry is, and overflows or underflows only if the result does.
template <Scalar T>
[[nodiscard]] Real<T> lange(Context& context, Norm norm, const TiledMatrix<T>& a);
template <Scalar T>
[[nodiscard]] Real<T> lanhe(Context& context, Norm norm, Uplo uplo, const TiledMatrix<T>& a);
template <Scalar T>
[[nodiscard]] Real<T> lansy(Context& context, Norm norm, Uplo uplo, const TiledMatrix<T>& a);
template <Scalar T>
[[nodiscard]] Real<T> lantr(Context& context, Norm norm, Uplo uplo, Diag diag,
                            const TiledMatrix<T>& a);

/// B = A, which also moves a matrix to other tiles, another grid or another layout.
template <Scalar T>
void lacpy(Context& context, Part part, const TiledMatrix<T>& a, TiledMatrix<T>& b);

/// B = alpha op(A) + beta B, in that part of B. `b` is not read if `beta` is 0.
template <Scalar T>
void geadd(Context& context, Part part, Op op, Factor<T> alpha, const TiledMatrix<T>& a,
           Factor<T> beta, TiledMatrix<T>& b);

/// B = op(A).
template <Scalar T>
void transpose(Context& context, Op op, const TiledMatrix<T>& a, TiledMatrix<T>& b);

template <Scalar T>
void laset(Context& context, Part part, Factor<T> off_diagonal, Factor<T> diagonal,
           TiledMatrix<T>& a);

/// Entries whose parts are uniform in [-1/2, 1/2). Each depends only on `seed` and its position,
/// and not on tiles, ranks or the matrix's size.
template <Scalar T>
void generate_random(Context& context, std::uint64_t seed, TiledMatrix<T>& a);

/// That part of a random Hermitian matrix with `shift` added to its diagonal. It is positive
/// definite if `shift` is at least its order.
template <Scalar T>
void generate_hermitian(Context& context, Part part, std::uint64_t seed, Real<T> shift,
                        TiledMatrix<T>& a);

}  // namespace furl::la
