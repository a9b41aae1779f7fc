#include <algorithm>
#include <cmath>
#include <limits>

#include <furl/la/blas.hpp>
#include <furl/la/qr.hpp>

#include "algorithms/aligned.hpp"
#include "algorithms/auxiliary/blocks.hpp"
#include "algorithms/cholesky/diagonal.hpp"
#include "algorithms/qr/options.hpp"
#include "kernels/blas.hpp"
#include "kernels/scalars.hpp"

namespace furl::la {
namespace {

// What brings a matrix whose largest entry is `norm` into the range that LAPACK's gels works in.
// It is a power of two, so that it can be undone exactly.
template <typename R>
R safe_scale(R norm) {
  constexpr R small = std::numeric_limits<R>::min() / std::numeric_limits<R>::epsilon();
  if (norm == 0 || std::isnan(norm)) return 1;
  // The modulus of a finite complex entry may overflow.
  norm = std::min(norm, std::numeric_limits<R>::max());
  return std::ldexp(R{1}, std::ilogb(std::clamp(norm, small, 1 / small)) - std::ilogb(norm));
}

template <Scalar T>
void scale(Real<T> factor, TiledMatrix<T>& a) {
  if (factor == 1) return;
  write_blocks(Part::all, a, [&](const Block& each) {
    blas::geadd<T>(host, Part::all, Op::none, 0, each.as<T>(), factor, each.as<T>());
  });
}

// The least-squares solution is R^-1 Q^H B, and the one of least norm is Q R^-H B. If A is wide,
// that Q and R are those of its adjoint.
template <Scalar T>
FactorStatus solve(Context& context, Op op, TiledMatrix<T>& a, TiledMatrix<T>& b,
                   const QrOptions& options) {
  const bool is_wide = a.m < a.n;
  const Index order = std::min(a.m, a.n);
  const Reflectors<T> reflectors =
      is_wide ? gelqf(context, a, options) : geqrf(context, a, options);
  const auto triangle = a.submatrix(0, 0, order, order);
  const FactorStatus status{first_zero_on_diagonal(context, triangle)};
  if (!status.ok()) return status;

  const auto reflect = [&] {
    const Op inverse = op == Op::none ? Op::adjoint : Op::none;
    if (is_wide) return unmlq(context, Side::left, inverse, a, reflectors, b);
    unmqr(context, Side::left, inverse, a, reflectors, b);
  };
  const bool is_least_squares = is_wide == (op != Op::none);
  auto upper = b.submatrix(0, 0, order, b.n);
  auto lower = b.submatrix(order, 0, b.m - order, b.n);
  if (is_least_squares) reflect();
  trsm(context, Side::left, is_wide ? Uplo::lower : Uplo::upper, op, Diag::non_unit, 1, triangle,
       upper);
  if (!is_least_squares) {
    laset(context, Part::all, 0, 0, lower);
    reflect();
  }
  return status;
}

template <Scalar T>
FactorStatus scale_and_solve(Context& context, Op op, TiledMatrix<T>& a, TiledMatrix<T>& b,
                             const QrOptions& options) {
  const Real<T> norm = lange(context, Norm::max, a);
  if (norm == 0 || b.n == 0) {
    laset(context, Part::all, 0, 0, b);
    return {};
  }
  auto given = b.submatrix(0, 0, op == Op::none ? a.m : a.n, b.n);
  auto x = b.submatrix(0, 0, op == Op::none ? a.n : a.m, b.n);
  const Real<T> a_scale = safe_scale(norm);
  const Real<T> b_scale = safe_scale(lange(context, Norm::max, given));
  scale(a_scale, a);
  scale(b_scale, given);
  const FactorStatus status = solve(context, op, a, b, options);
  if (!status.ok()) {
    scale(1 / b_scale, given);
    return status;
  }
  // Neither factor is further from 1 than 1 / epsilon squared, so their quotient is safe.
  scale(a_scale / b_scale, x);
  auto residual = b.submatrix(x.m, 0, b.m - x.m, b.n);
  scale(1 / b_scale, residual);
  return status;
}

}  // namespace

template <Scalar T>
FactorStatus gels(Context& context, Op op, TiledMatrix<T>& a, TiledMatrix<T>& b,
                  const QrOptions& options) {
  const Call call{
      "gels",
      {{"op", op}, {"options.tree", options.tree}, {"options.inner_block", options.inner_block}}};
  check_arguments(context, call, {}, {{"a", a}, {"b", b}}, [&](const Require& require) {
    require.op_is_not(Op::transpose, op, !is_real<T>);
    qr::check_factorisation(require, {"a", a}, options);
    require.same(a.m < a.n ? columns({"a", a}) : rows({"a", a}), rows({"b", b}));
  });
  const auto run = [&](TiledMatrix<T>& matrix, TiledMatrix<T>& sides) {
    return scale_and_solve(context, op, matrix, sides, options);
  };
  return on_aligned(run, a, b);
}

#define FURL_INSTANTIATE(T) \
  template FactorStatus gels(Context&, Op, TiledMatrix<T>&, TiledMatrix<T>&, const QrOptions&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
