#include "kernels/blas.hpp"

#include <complex>

#include "kernels/scalars.hpp"
#include "kernels/vendor.hpp"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <cblas.h>
#include <lapacke.h>

namespace furl::la::blas {
namespace {

using vendor::for_precision;
using vendor::ld;
using vendor::narrow;

// CBLAS takes real scalars by value and complex ones by address.
template <Scalar T>
auto scalar(const T& value) {
  if constexpr (is_real<T>) {
    return value;
  } else {
    return &value;
  }
}

auto to_cblas(Op op) { return op == Op::none ? CblasNoTrans : CblasConjTrans; }
auto to_cblas(Side side) { return side == Side::left ? CblasLeft : CblasRight; }
auto to_cblas(Uplo uplo) { return uplo == Uplo::lower ? CblasLower : CblasUpper; }

}  // namespace

template <Scalar T>
void gemm(Host /*where*/, Op op_a, Op op_b, std::type_identity_t<T> alpha, ConstTile<T> a,
          ConstTile<T> b, std::type_identity_t<T> beta, Tile<T> c) {
  const Index inner = op_a == Op::none ? a.columns : a.rows;
  for_precision<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
      CblasColMajor, to_cblas(op_a), to_cblas(op_b), narrow(c.rows), narrow(c.columns),
      narrow(inner), scalar(alpha), a.data, ld(a), b.data, ld(b), scalar(beta), c.data, ld(c));
}

template <Scalar T>
void herk(Host /*where*/, Uplo uplo, Op op, Real<T> alpha, ConstTile<T> a, Real<T> beta,
          Tile<T> c) {
  const Index inner = op == Op::none ? a.columns : a.rows;
  for_precision<T>(cblas_ssyrk, cblas_dsyrk, cblas_cherk, cblas_zherk)(
      CblasColMajor, to_cblas(uplo), to_cblas(op), narrow(c.rows), narrow(inner), alpha, a.data,
      ld(a), beta, c.data, ld(c));
}

template <Scalar T>
void trsm(Host /*where*/, Side side, Uplo uplo, Op op, ConstTile<T> a, Tile<T> b) {
  const T one = 1;
  for_precision<T>(cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm)(
      CblasColMajor, to_cblas(side), to_cblas(uplo), to_cblas(op), CblasNonUnit, narrow(b.rows),
      narrow(b.columns), scalar(one), a.data, ld(a), b.data, ld(b));
}

template <Scalar T>
Index potrf(Host /*where*/, Uplo uplo, Tile<T> a) {
  return for_precision<T>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work, LAPACKE_cpotrf_work,
                          LAPACKE_zpotrf_work)(LAPACK_COL_MAJOR, uplo == Uplo::lower ? 'L' : 'U',
                                               narrow(a.rows), a.data, ld(a));
}

#define FURL_INSTANTIATE(T)                                                       \
  template void gemm<T>(Host, Op, Op, T, ConstTile<T>, ConstTile<T>, T, Tile<T>); \
  template void herk<T>(Host, Uplo, Op, Real<T>, ConstTile<T>, Real<T>, Tile<T>); \
  template void trsm<T>(Host, Side, Uplo, Op, ConstTile<T>, Tile<T>);             \
  template Index potrf<T>(Host, Uplo, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::blas
