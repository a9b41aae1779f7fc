// p?gemm, p?trmm, p?trsm, p?syrk and p?herk.
#include <algorithm>

#include <furl/la/blas.hpp>

#include "drop_in/letters.hpp"
#include "scalapack/call.hpp"

namespace furl::scalapack {
namespace {

using la::Family;
using la::Op;

// Of op(A).
template <typename T>
Window operand(Judge& call, Op op, const Submatrix<const T>& a, int rows, int columns) {
  return op == Op::none ? call.window(a, rows, columns) : call.window(a, columns, rows);
}

template <Scalar T>
Outcome gemm(const Entry& entry, Letter trans_a, Letter trans_b, Int m, Int n, Int k,
             const T* alpha, const T* a, Int ia, Int ja, Int desc_a, const T* b, Int ib, Int jb,
             Int desc_b, const T* beta, T* c, Int ic, Int jc, Int desc_c) {
  Call<T> call(entry, Judge::Level::pblas, desc_a);
  const Op op_a = call.option(drop_in::op_named(*trans_a));
  const Op op_b = call.option(drop_in::op_named(*trans_b));
  const Window left = operand<T>(call, op_a, {a, ia, ja, desc_a}, *m, *k);
  const Window right = operand<T>(call, op_b, {b, ib, jb, desc_b}, *k, *n);
  const Window result = call.template window<T>({c, ic, jc, desc_c}, *m, *n);
  return call.serve(Family::blas, result, std::min({*m, *n, *k}), [&] {
    const TiledMatrix<T>& first = call.read(left);
    const TiledMatrix<T>& second = call.read(right);
    TiledMatrix<T>& sum = call.update(result, la::Part::all, *beta != T{});
    la::gemm(call.begin(), op_a, op_b, *alpha, first, second, *beta, sum);
  });
}

/// `Routine` is la::trmm or la::trsm.
template <Scalar T, auto Routine>
Outcome triangular(const Entry& entry, Letter side_letter, Letter uplo_letter, Letter trans,
                   Letter diag_letter, Int m, Int n, const T* alpha, const T* a, Int ia, Int ja,
                   Int desc_a, T* b, Int ib, Int jb, Int desc_b) {
  Call<T> call(entry, Judge::Level::pblas, desc_a);
  const la::Side side = call.option(drop_in::side_named(*side_letter));
  const la::Uplo uplo = call.option(drop_in::uplo_named(*uplo_letter));
  const Op op = call.option(drop_in::op_named(*trans));
  const la::Diag diag = call.option(drop_in::diag_named(*diag_letter));
  const int order = side == la::Side::left ? *m : *n;
  const Window triangle = call.template window<const T>({a, ia, ja, desc_a}, order, order);
  const Window result = call.template window<T>({b, ib, jb, desc_b}, *m, *n);
  return call.serve(Family::blas, order >= std::max(*m, *n) ? triangle : result, std::min(*m, *n),
                    [&] {
                      const TiledMatrix<T>& factor = call.read(triangle, part_of(uplo));
                      TiledMatrix<T>& sides = call.update(result);
                      Routine(call.begin(), side, uplo, op, diag, *alpha, factor, sides);
                    });
}

/// With real factors and complex entries it is herk, and otherwise syrk.
template <Scalar T, typename Factor>
Outcome rank_k(const Entry& entry, Letter uplo_letter, Letter trans, Int n, Int k,
               const Factor* alpha, const T* a, Int ia, Int ja, Int desc_a, const Factor* beta,
               T* c, Int ic, Int jc, Int desc_c) {
  constexpr bool is_hermitian = !std::same_as<T, Factor>;
  Call<T> call(entry, Judge::Level::pblas, desc_a);
  const la::Uplo uplo = call.option(drop_in::uplo_named(*uplo_letter));
  const Op op = call.option(drop_in::op_named(*trans));
  call.require(std::same_as<T, Real<T>> || op != (is_hermitian ? Op::transpose : Op::adjoint));
  const Window left = operand<T>(call, op, {a, ia, ja, desc_a}, *n, *k);
  const Window result = call.template window<T>({c, ic, jc, desc_c}, *n, *n);
  return call.serve(Family::blas, result, std::min(*n, *k), [&] {
    const TiledMatrix<T>& factor = call.read(left);
    TiledMatrix<T>& sum = call.update(result, part_of(uplo), *beta != Factor{});
    if constexpr (is_hermitian) {
      la::herk(call.begin(), uplo, op, *alpha, factor, *beta, sum);
    } else {
      la::syrk(call.begin(), uplo, op, *alpha, factor, *beta, sum);
    }
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define FURL_GEMM(NAME, T)                                                                         \
  FURL_EXPORT NAME(Letter trans_a, Letter trans_b, Int m, Int n, Int k, const T* alpha,            \
                   const T* a, Int ia, Int ja, Int desc_a, const T* b, Int ib, Int jb, Int desc_b, \
                   const T* beta, T* c, Int ic, Int jc, Int desc_c) {                              \
    FURL_INTERCEPT(gemm<T>, trans_a, trans_b, m, n, k, alpha, a, ia, ja, desc_a, b, ib, jb,        \
                   desc_b, beta, c, ic, jc, desc_c);                                               \
  }

#define FURL_TRIANGULAR(NAME, T, ROUTINE)                                                        \
  FURL_EXPORT NAME(Letter side, Letter uplo, Letter trans, Letter diag, Int m, Int n,            \
                   const T* alpha, const T* a, Int ia, Int ja, Int desc_a, T* b, Int ib, Int jb, \
                   Int desc_b) {                                                                 \
    FURL_INTERCEPT((triangular<T, la::ROUTINE<T>>), side, uplo, trans, diag, m, n, alpha, a, ia, \
                   ja, desc_a, b, ib, jb, desc_b);                                               \
  }
#define FURL_TRMM(NAME, T) FURL_TRIANGULAR(NAME, T, trmm)
#define FURL_TRSM(NAME, T) FURL_TRIANGULAR(NAME, T, trsm)

#define FURL_RANK_K(NAME, T, FACTOR)                                                              \
  FURL_EXPORT NAME(Letter uplo, Letter trans, Int n, Int k, const FACTOR* alpha, const T* a,      \
                   Int ia, Int ja, Int desc_a, const FACTOR* beta, T* c, Int ic, Int jc,          \
                   Int desc_c) {                                                                  \
    FURL_INTERCEPT((rank_k<T, FACTOR>), uplo, trans, n, k, alpha, a, ia, ja, desc_a, beta, c, ic, \
                   jc, desc_c);                                                                   \
  }
#define FURL_SYRK(NAME, T) FURL_RANK_K(NAME, T, T)

FURL_IN_EACH_PRECISION(FURL_GEMM, p, gemm)
FURL_IN_EACH_PRECISION(FURL_TRMM, p, trmm)
FURL_IN_EACH_PRECISION(FURL_TRSM, p, trsm)
FURL_IN_EACH_PRECISION(FURL_SYRK, p, syrk)
FURL_RANK_K(pcherk_, std::complex<float>, float)
FURL_RANK_K(pzherk_, std::complex<double>, double)
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace furl::scalapack
