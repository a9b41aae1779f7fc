// gesv_mixed and posv_mixed, on however many ranks the test is started.
#include <catch2/catch.hpp>

#include <optional>

#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/mixed.hpp>

#include "algorithms/mixed/convergence.hpp"
#include "auxiliary/windows.hpp"
#include "kernels/lapacke.hpp"
#include "support/hard_matrices.hpp"

namespace furl::la::test {
namespace {

using Catch::Contains;

/// The triangle for posv_mixed, or none for gesv_mixed.
using Method = std::optional<Uplo>;

Method each_method() { return GENERATE(Method{}, Method{Uplo::lower}, Method{Uplo::upper}); }

// On several ranks a solve takes long, and what leads to a fallback is the same in both triangles.
Method each_routine() {
  return world().ranks() == 1 ? each_method() : GENERATE(Method{}, Method{Uplo::upper});
}

template <Scalar T>
RefinementStatus call(Method method, TiledMatrix<T>& a, const TiledMatrix<T>& b,
                      TiledMatrix<T>& x) {
  return method ? posv_mixed(world(), *method, a, b, x) : gesv_mixed(world(), a, b, x);
}

// What must not be read would overflow single precision.
Dense stored(Method method, const Dense& a) {
  return method ? with_other_triangle(a, *method, 1e300) : a;
}

struct Outcome : RefinementStatus {
  Dense a;
  Dense x;
};

// Each matrix has another distribution.
template <Scalar T>
Outcome solve(Method method, const Dense& a, const Dense& b, std::size_t turn = 0) {
  const std::vector<MatrixSpec> specs = distributions(8);
  const auto spec = [&](std::size_t k) { return specs[(turn + k) % specs.size()]; };
  auto matrix = distribute<T>(stored(method, a), spec(0));
  const auto rhs = distribute<T>(b, spec(1));
  auto x = distribute<T>(filled(b.rows, b.columns, nan), spec(2));
  const RefinementStatus status = call(method, matrix, rhs, x);
  return {status, Dense(matrix), Dense(x)};
}

// Column by column, so that a large one hides nothing.
bool solves(const Dense& a, const Dense& x, const Dense& b) {
  for (Index j = 0; j < b.columns; ++j) {
    const auto column = [j](const Dense& of) { return block_of(of, 0, j, of.rows, 1); };
    if (!(solve_residual<double>(a, column(x), column(b)) < residual_limit)) return false;
  }
  return true;
}

template <Scalar T>
Dense easy_matrix(Method method, Index n) {
  return method ? positive_definite<T>(n) : random_matrix<T>(n, n);
}

void check_hard_outcome(Method method, const HardMatrix& hard, const Dense& b,
                        const Outcome& outcome) {
  CAPTURE(hard.name, outcome.iterations, outcome.fallback);
  CHECK(outcome.info == hard.zero_column);
  if (outcome.ok()) CHECK(solves(hard.values, outcome.x, b));
  if (outcome.fallback == Fallback::none) CHECK(outcome.a == stored(method, hard.values));
  if (hard.zero_column != 0) {
    CHECK(outcome.fallback == Fallback::factorisation_failed);
  } else if (norm(hard.values) > 1e100) {
    CHECK(outcome.fallback == Fallback::overflow);
  } else if (hard.condition > 1e12) {
    CHECK(outcome.fallback != Fallback::none);
    CHECK(outcome.iterations <= 6);
  } else if (hard.condition < 10) {
    CHECK(outcome.fallback == Fallback::none);
    CHECK((outcome.iterations == 1 || outcome.iterations == 2));
  }
}

template <Scalar T>
void check_hard_matrices(Method method, Index n, Index columns) {
  std::size_t turn = 0;
  for (const HardMatrix& hard :
       method ? hard_positive_definite_matrices<T>(n) : hard_matrices<T>(n, n)) {
    const Dense b = norm(hard.values) * random_matrix<T>(n, columns);
    check_hard_outcome(method, hard, b, solve<T>(method, hard.values, b, turn++));
  }
}

TEMPLATE_TEST_CASE("mixed solvers refine or fall back on the hard matrices", "[mixed][alone]",
                   double, Number) {
  check_hard_matrices<TestType>(each_method(), 27, 2);
}

TEMPLATE_TEST_CASE("mixed solvers handle larger hard matrices", "[.][full][mixed]", double,
                   Number) {
  check_hard_matrices<TestType>(each_method(), 45, 11);
}

TEMPLATE_TEST_CASE("mixed solvers refine each column at its own scale", "[mixed][anywhere]", double,
                   Number) {
  const Method method = each_method();
  const Dense a = easy_matrix<TestType>(method, 29);
  Dense scales = identity(10, 10);
  scales(0, 0) = 1e-280;
  scales(1, 1) = 1e-42;
  scales(8, 8) = 0;
  scales(9, 9) = 1e280;
  const Dense b = random_matrix<TestType>(29, 10) * scales;
  const Outcome outcome = solve<TestType>(method, a, b, method ? static_cast<int>(*method) + 1 : 0);
  CHECK(outcome.fallback == Fallback::none);
  CHECK(solves(a, outcome.x, b));
  CHECK(outcome.a == stored(method, a));
}

TEST_CASE("a matrix at either end of single precision is still refined", "[mixed][alone]") {
  const Method method = each_method();
  for (const double scale : {1e-300, 1e-42, 1e-36, 1e37}) {
    CAPTURE(scale);
    const Dense a = scale * easy_matrix<double>(method, 20);
    const Dense b = random_matrix<double>(20, 1);
    const Outcome outcome = solve<double>(method, a, b);
    CHECK(outcome.fallback == Fallback::none);
    CHECK(solves(a, outcome.x, b));
  }
}

TEST_CASE("one entry beyond single precision leaves the factors in double", "[mixed][anywhere]") {
  const Method method = each_routine();
  Dense a = easy_matrix<double>(method, 20);
  a(17, 17) = 4e38;
  const Dense b = random_matrix<double>(20, 1);
  const Outcome outcome = solve<double>(method, a, b, 1);
  CHECK(outcome.ok());
  CHECK(outcome.fallback == Fallback::overflow);
  CHECK(outcome.iterations == 0);
  auto factors = distribute<double>(stored(method, a), {.tile_rows = 8});
  auto x = distribute<double>(b, {.tile_rows = 8});
  REQUIRE((method ? posv(world(), *method, factors, x) : gesv(world(), factors, x)).ok());
  // The large entry would hide the rest from a residual.
  CHECK(norm(outcome.x - Dense(x)) < 1e-11);
  CHECK(norm(block_of(outcome.a - Dense(factors), 0, 0, 17, 17)) < 1e-11);
}

TEST_CASE("a matrix that only single precision finds singular is solved", "[mixed][anywhere]") {
  const Method method = each_routine();
  Dense a = identity(12, 12);
  a(10, 2) = a(2, 10) = 1;
  a(10, 10) = 1 + 0x1p-40;
  const Dense b = random_matrix<double>(12, 1);
  const Outcome outcome = solve<double>(method, a, b, 2);
  CHECK(outcome.ok());
  CHECK(outcome.fallback == Fallback::factorisation_failed);
  CHECK(solves(a, outcome.x, b));
}

// In single precision the last pivot is 2^-23, 256 times what it should be.
TEST_CASE("a refinement that crawls is given up early", "[mixed][anywhere]") {
  const Method method = each_routine();
  Dense a = identity(12, 12);
  a(10, 2) = a(2, 10) = 1 + 0x1p-25;
  a(10, 10) = 1 + 0x1.02p-24;
  const Dense b = random_matrix<double>(12, 1);
  const Outcome outcome = solve<double>(method, a, b, 3);
  CHECK(outcome.fallback == Fallback::stalled);
  CHECK(outcome.iterations <= 4);
  CHECK(solves(a, outcome.x, b));
}

TEST_CASE("NaN and infinity fall back at once", "[mixed][alone]") {
  const Method method = each_method();
  const double bad = GENERATE(+nan, +infinity);
  Dense a = easy_matrix<double>(method, 12);
  Dense b = random_matrix<double>(12, 2);
  SECTION("in the matrix") {
    a(9, 3) = a(3, 9) = bad;
    const Outcome outcome = solve<double>(method, a, b);
    CHECK(outcome.fallback == Fallback::overflow);
    if (method) CHECK(outcome.info == 10);
  }
  SECTION("in one right-hand side") {
    b(9, 1) = bad;
    const Outcome outcome = solve<double>(method, a, b);
    CHECK(outcome.fallback == Fallback::overflow);
    CHECK(solves(a, block_of(outcome.x, 0, 0, 12, 1), block_of(b, 0, 0, 12, 1)));
    CHECK(!std::isfinite(norm(outcome.x)));
  }
}

TEST_CASE("a column that only just passes LAPACK's test is corrected once more", "[mixed][alone]") {
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  Convergence convergence(10'000, 2, 1);
  const std::array solution{1.0, 1.0};
  convergence.record(std::array{epsilon, epsilon / 100}, solution);
  CHECK((!convergence.has_converged(0) && convergence.has_converged(1)));
  CHECK((!convergence.has_converged() && !convergence.has_stalled()));
  convergence.record(std::array{40 * epsilon, epsilon}, solution);
  CHECK(convergence.has_converged());
}

TEST_CASE("gesv_mixed takes about as many corrections as LAPACK", "[mixed][alone]") {
  constexpr int n = 60;
  Dense a = random_matrix<Number>(n, n);
  for (Index i = 0; i < n; ++i) a(i, 7) = a(i, 3) + 1e-3 * a(i, 7);
  const Dense b = random_matrix<Number>(n, 1);
  const Outcome outcome = solve<Number>({}, a, b);
  Dense rhs = b;
  Dense x(n, 1);
  std::vector<lapack_int> pivots(n);
  lapack_int iterations = 0;
  REQUIRE(LAPACKE_zcgesv(LAPACK_COL_MAJOR, n, 1, a.entries.data(), n, pivots.data(),
                         rhs.entries.data(), n, x.entries.data(), n, &iterations) == 0);
  REQUIRE(iterations >= 2);
  CHECK(outcome.fallback == Fallback::none);
  CHECK(std::abs(outcome.iterations - iterations) <= 1);
  CHECK(solves(a, outcome.x, b));
  // The check can tell a solution that was never refined.
  for (Number& entry : x.entries) entry = as<std::complex<float>>(entry);
  CHECK(!solves(a, x, b));
}

TEST_CASE("mixed solvers take empty systems and those of order 1", "[mixed]") {
  const Method method = each_routine();
  for (const auto& [n, columns] : {std::pair{0, 2}, {5, 0}, {1, 1}}) {
    const Dense a = easy_matrix<double>(method, n);
    const Dense b = random_matrix<double>(n, columns);
    const Outcome outcome = solve<double>(method, a, b);
    CHECK(outcome.ok());
    CHECK(solves(a, outcome.x, b));
    if (n != 1) CHECK(outcome.fallback == Fallback::none);
  }
}

TEST_CASE("mixed solvers work on views, and change nothing around them", "[mixed][anywhere]") {
  const Method method = GENERATE(Method{}, Method{Uplo::lower});
  const Index corner = method ? 8 : 3;
  const Dense values = easy_matrix<double>(method, 19);
  const Dense rhs = random_matrix<double>(19, 3);
  Window<double> a(stored(method, values), {{.tile_rows = 8}, corner, corner});
  const Window<double> b(rhs, {{.tile_rows = 8, .layout = Layout::lapack}, 5, 6});
  Window<double> x(rhs, {{.tile_rows = 8}, corner, 2 * corner});
  CHECK(call(method, a.view, b.view, x.view).fallback == Fallback::none);
  const Dense solution(x.view);
  CHECK(solves(values, solution, rhs));
  CHECK(x.holds(Part::all, solution));
  CHECK(a.holds(Part::all, stored(method, values)));
  CHECK(b.holds(Part::all, rhs));
}

TEST_CASE("mixed solvers name a wrong argument", "[mixed]") {
  const Dense values = random_matrix<double>(6, 2);
  auto a = distribute<double>(positive_definite<double>(6), {.tile_rows = 4});
  auto b = distribute<double>(values, {.tile_rows = 4});
  auto x = distribute<double>(values, {.tile_rows = 4});
  auto retiled = distribute<double>(values, {.tile_rows = 3});
  auto oblong = a.submatrix(0, 0, 6, 5);
  auto narrow = x.submatrix(0, 0, 6, 1);
  CHECK_THROWS_WITH(call({}, oblong, b, x), Contains("gesv_mixed: matrix a must be square"));
  CHECK_THROWS_WITH(call({}, a, b.submatrix(0, 0, 5, 2), x), Contains("matrix b must have 6 rows"));
  CHECK_THROWS_WITH(call({}, a, b, narrow), Contains("matrix x must have 2 columns, as b does"));
  CHECK_THROWS_WITH(call({}, a, b, retiled), Contains("matrix x must have tiles of 4 rows"));
  CHECK_THROWS_WITH(call(Uplo::lower, a, b, b),
                    Contains("posv_mixed: matrix x shares memory with b"));
  CHECK(Dense(x) == values);
}

// The number of corrections after which errors that shrink by `rate` are given up, or else -1.
int corrections_until_stall(double error, double rate) {
  Convergence convergence(100, 1, 1);
  for (;; error *= rate) {
    convergence.record(std::array{error}, std::array{1.0});
    if (convergence.has_converged()) return -1;
    if (convergence.has_stalled()) return convergence.corrections();
  }
}

TEST_CASE("refinement stops after 30 corrections, or as soon as it is hopeless", "[mixed]") {
  CHECK(corrections_until_stall(1e-7, 0.49) == -1);
  CHECK(corrections_until_stall(1, 0.49) == 30);
  CHECK(corrections_until_stall(1e-7, 0.6) == 2);
  CHECK(corrections_until_stall(1e-7, nan) == 1);
  CHECK(corrections_until_stall(infinity, 0.1) == 0);
}

}  // namespace
}  // namespace furl::la::test
