// The BLAS of level 3. types.hpp has the rules for all arguments. As in the BLAS, `c` is not read
// if `beta` is 0, and the factors are not if `alpha` is.
#pragma once

#include <furl/la/types.hpp>

namespace furl::la {

/// C = alpha op_a(A) op_b(B) + beta C.
template <Scalar T>
void gemm(Context& context, Op op_a, Op op_b, Factor<T> alpha, const TiledMatrix<T>& a,
          const TiledMatrix<T>& b, Factor<T> beta, TiledMatrix<T>& c);

/// C = alpha A B + beta C, or alpha B A + beta C on the right, for a Hermitian A.
template <Scalar T>
void hemm(Context& context, Side side, Uplo uplo, Factor<T> alpha, const TiledMatrix<T>& a,
          const TiledMatrix<T>& b, Factor<T> beta, TiledMatrix<T>& c);

/// The same for a symmetric A.
template <Scalar T>
void symm(Context& context, Side side, Uplo uplo, Factor<T> alpha, const TiledMatrix<T>& a,
          const TiledMatrix<T>& b, Factor<T> beta, TiledMatrix<T>& c);

/// C = alpha op(A) op(A)^H + beta C, for a Hermitian C.
template <Scalar T>
void herk(Context& context, Uplo uplo, Op op, Real<T> alpha, const TiledMatrix<T>& a, Real<T> beta,
          TiledMatrix<T>& c);

/// C = alpha op(A) op(A)^T + beta C, for a symmetric C.
template <Scalar T>
void syrk(Context& context, Uplo uplo, Op op, Factor<T> alpha, const TiledMatrix<T>& a,
          Factor<T> beta, TiledMatrix<T>& c);

/// C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, for a Hermitian C.
template <Scalar T>
void her2k(Context& context, Uplo uplo, Op op, Factor<T> alpha, const TiledMatrix<T>& a,
           const TiledMatrix<T>& b, Real<T> beta, TiledMatrix<T>& c);

/// C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C.
template <Scalar T>
void syr2k(Context& context, Uplo uplo, Op op, Factor<T> alpha, const TiledMatrix<T>& a,
           const TiledMatrix<T>& b, Factor<T> beta, TiledMatrix<T>& c);

/// B = alpha op(A) B, or alpha B op(A) on the right, for a triangular A.
template <Scalar T>
void trmm(Context& context, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
          const TiledMatrix<T>& a, TiledMatrix<T>& b);

/// B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right, for a triangular A.
template <Scalar T>
void trsm(Context& context, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
          const TiledMatrix<T>& a, TiledMatrix<T>& b);

}  // namespace furl::la
