// LAPACK's tests of an LU factorisation, on whole matrices.
#pragma once

#include <catch2/catch.hpp>

#include <furl/la/lu.hpp>

#include "support/reference.hpp"

namespace furl::la::test {

inline Dense with_rows_exchanged(Dense a, const Pivots& pivots) {
  for (Index i = 0; i < std::ssize(pivots); ++i) {
    for (Index j = 0; j < a.columns; ++j) std::swap(a(i, j), a(pivots[i] - 1, j));
  }
  return a;
}

/// |P A - L U| / (n |A| eps), as in xGET01.
template <Scalar T>
double lu_residual(const Dense& a, const Dense& factors, const Pivots& pivots) {
  const Index inner = std::min(a.rows, a.columns);
  const Dense l = triangle_of(block_of(factors, 0, 0, a.rows, inner), Uplo::lower, Diag::unit);
  const Dense u = triangle_of(block_of(factors, 0, 0, inner, a.columns), Uplo::upper);
  const double error = norm(minus_product(with_rows_exchanged(a, pivots), l, u));
  return in_epsilons<T>(error, static_cast<double>(a.columns) * norm(a));
}

/// |I - X A| / (n |A| |X| eps), as in xGET03.
template <Scalar T>
double inverse_residual(const Dense& a, const Dense& inverse) {
  const double error = norm(minus_product(identity(a.rows, a.rows), inverse, a));
  return in_epsilons<T>(error, norm(a) * norm(inverse) * static_cast<double>(a.rows));
}

/// What pivoting is for. Complex pivots are chosen by the sum of their parts, and may be smaller
/// than the largest entry by a factor of sqrt(2).
inline bool has_small_multipliers(const Dense& factors) {
  return std::ranges::all_of(triangle_of(factors, Uplo::lower, Diag::unit).entries, [](Number l) {
    return std::abs(l) <= 1.000001 * (l.imag() == 0 ? 1 : std::sqrt(2));
  });
}

template <Scalar T>
Pivots check_getrf(const Dense& values, TiledMatrix<T>& a, Index info = 0) {
  Context& context = a.context();
  assign(a, values);
  Pivots pivots{-1};
  const Index copies = context.statistics().hidden_copies;
  CHECK(getrf(context, a, pivots).info == info);
  CHECK(context.statistics().hidden_copies == copies);
  REQUIRE(std::ssize(pivots) == std::min(a.m, a.n));
  const Dense factors(a);
  CHECK(lu_residual<T>(values, factors, pivots) < residual_limit);
  CHECK(has_small_multipliers(factors));
  return pivots;
}

template <Scalar T>
Pivots check_getrf(const Dense& values, const MatrixSpec& spec, Index info = 0,
                   Context& context = world()) {
  auto a = distribute<T>(values, spec, context);
  return check_getrf(values, a, info);
}

/// Runs getrf, getrs with each op, getri and gesv on a matrix that is not singular.
template <Scalar T>
void check_lu_solvers(const Dense& values, TiledMatrix<T>& a, TiledMatrix<T>& b) {
  Context& context = a.context();
  const Pivots pivots = check_getrf(values, a);
  const Dense x = random_matrix<T>(b.m, b.n);
  const auto check_solution = [&](Op op, auto solve) {
    CAPTURE(op);
    assign(b, with_op(op, values) * x);
    const Dense rhs(b);
    solve();
    CHECK(solve_residual<T>(with_op(op, values), Dense(b), rhs) < residual_limit);
  };
  for (const Op op : {Op::none, Op::transpose, Op::adjoint}) {
    check_solution(op, [&] { getrs(context, op, a, pivots, b); });
  }
  CHECK(getri(context, a, pivots).ok());
  CHECK(inverse_residual<T>(values, Dense(a)) < residual_limit);
  assign(a, values);
  check_solution(Op::none, [&] { CHECK(gesv(context, a, b).ok()); });
}

template <Scalar T>
void check_lu_solvers(const Dense& values, const MatrixSpec& spec, MatrixSpec b_spec = {}) {
  b_spec.tile_rows = spec.tile_rows;
  auto a = distribute<T>(values, spec);
  auto b = distribute<T>(Dense(values.rows, spec.tile_rows + 1), b_spec);
  check_lu_solvers(values, a, b);
}

}  // namespace furl::la::test
