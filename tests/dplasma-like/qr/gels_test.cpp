// Least squares and least norms.
#include <catch2/catch.hpp>

#include "qr_checks.hpp"
#include "support/hard_matrices.hpp"

namespace furl::la::test {
namespace {

template <Scalar T>
GelsResults solve(Op op, const Dense& a, const Setup& setup = {}, double b_size = 1) {
  const Dense b = random_matrix<T>(op == Op::none ? a.rows : a.columns, 6);
  return run_gels<T>(op, a, b_size * b, setup);
}

template <Scalar T>
void check_both_ways(Index rows, Index columns, const Setup& setup = {}) {
  for (const Op op : {Op::none, Op::adjoint}) {
    CAPTURE(op);
    check(solve<T>(op, random_matrix<T>(rows, columns), setup));
    check(solve<T>(op, random_matrix<T>(columns, rows), setup));
  }
}

TEMPLATE_LIST_TEST_CASE("gels solves tall and wide systems and their adjoints",
                        "[qr][alone][anywhere]", Scalars) {
  check_both_ways<TestType>(18, 7);
}

TEST_CASE("gels takes mixed distributions and views", "[qr]") {
  const std::vector<MatrixSpec> specs = distributions(4);
  const Dense a = random_matrix<double>(14, 6);
  check(solve<double>(Op::none, a, {.spec = specs[2], .other = specs[0], .other_tile = 3}));
  check(solve<double>(Op::transpose, a, {.spec = specs.back(), .other = specs[1], .margin = 4}));
  check(solve<double>(Op::none, adjoint(a), {.options{Tree::binary}, .margin = 3}));
  check(solve<double>(Op::none, random_matrix<double>(1, 1)));
}

TEST_CASE("gels takes square systems", "[qr][alone]") { check_both_ways<Number>(9, 9); }

template <Scalar T>
void check_hard_matrices(Op op, Index rows, Index columns) {
  for (const HardMatrix& hard : hard_matrices<T>(rows, columns)) {
    CAPTURE(hard.name, op);
    const Dense& a = hard.values;
    for (const Dense& each : {a, adjoint(a)}) {
      const Dense x = random_matrix<T>(op == Op::none ? each.columns : each.rows, 2);
      Dense b = with_op(op, each) * x;
      for (Number& entry : b.entries) entry = as<T>(entry);
      const GelsResults results = run_gels<T>(op, each, b, {});
      CHECK(results.info == hard.zero_column);
      if (hard.zero_column == 0) CHECK(residuals_of(results).equations < residual_limit);
    }
  }
}

TEST_CASE("gels solves LAPACK's hard matrices, or names the zero", "[qr][alone]") {
  check_hard_matrices<float>(Op::none, 12, 7);
}

TEMPLATE_LIST_TEST_CASE("gels does so in every precision", "[.][full][qr]", Scalars) {
  check_both_ways<TestType>(18, 7);
  check_hard_matrices<TestType>(sizeof(Real<TestType>) == 4 ? Op::adjoint : Op::none, 18, 12);
}

// Unscaled, the norms of the large columns overflow, and the small ones lose their digits.
TEMPLATE_TEST_CASE("gels scales what is near overflow or underflow", "[qr][alone]", float,
                   std::complex<float>) {
  using T = TestType;
  const auto rounded = [](double size, Index rows, Index columns) {
    Dense a = size * random_matrix<T>(rows, columns);
    for (Number& entry : a.entries) entry = as<T>(entry);
    return a;
  };
  for (const auto& [a_size, b_size] :
       {std::pair(0x1p127, 0x1p124), {0x1p-140, 0x1p-120}, {0x1p-135, 0x1p-60}, {1, 0x1p120}}) {
    CAPTURE(a_size, b_size);
    check(run_gels<T>(Op::none, rounded(a_size, 19, 6), rounded(b_size, 19, 2), {}));
    check(run_gels<T>(Op::none, rounded(a_size, 6, 19), rounded(b_size, 6, 2), {}));
  }
}

TEST_CASE("gels scales a complex entry whose modulus overflows", "[qr][alone]") {
  Dense a = 0x1p127 * random_matrix<std::complex<float>>(14, 6);
  a(3, 2) = {0x1.cp127, 0x1.cp127};
  const Dense b = 0x1p100 * random_matrix<std::complex<float>>(14, 2);
  check(run_gels<std::complex<float>>(Op::none, a, b, {}));
}

TEST_CASE("gels leaves B as it was if A is rank deficient", "[qr][alone]") {
  Dense a = random_matrix<double>(7, 7);
  for (Index i = 0; i < a.rows; ++i) a(i, 5) = 0;
  const GelsResults results = solve<double>(Op::none, a, {}, 1e300);
  CHECK(results.info == 6);
  CHECK(results.x == results.b);
}

TEST_CASE("gels gives zeros for a matrix that is zero or empty", "[qr][alone]") {
  for (const Dense& a : {Dense(7, 3), Dense(3, 7), Dense(0, 4), Dense(4, 0), Dense(0, 0)}) {
    const GelsResults results = solve<double>(Op::none, a);
    CHECK(results.info == 0);
    CHECK(results.x == Dense(a.columns, 6));
  }
  CHECK(run_gels<double>(Op::none, random_matrix<double>(7, 3), Dense(7, 0), {}).info == 0);
}

TEST_CASE("gels passes NaN and infinity on", "[qr][anywhere]") {
  for (const double bad : {nan, infinity}) {
    Dense a = random_matrix<double>(12, 7);
    a(9, 1) = bad;
    const GelsResults results = solve<double>(Op::none, a);
    CHECK(results.info == 0);
    CHECK(!std::isfinite(norm(results.x)));
  }
}

TEST_CASE("the checks of gels fail on a corrupted solution", "[qr][alone]") {
  GelsResults tall = solve<double>(Op::none, random_matrix<double>(12, 7));
  tall.rest(2, 3) += 1e-9;
  CHECK(residuals_of(tall).minimality > residual_limit);
  tall.x(2, 3) += 1e-9;
  CHECK(residuals_of(tall).equations > residual_limit);

  // An unknown that no equation has must be zero.
  Dense a = random_matrix<double>(7, 12);
  for (Index i = 0; i < a.rows; ++i) a(i, 10) = 0;
  GelsResults wide = solve<double>(Op::none, a);
  wide.x(10, 0) += 1e-9;
  CHECK(residuals_of(wide).equations < residual_limit);
  CHECK(residuals_of(wide).minimality > residual_limit);
  wide.x(0, 0) += 1e-9;
  CHECK(residuals_of(wide).equations > residual_limit);
}

TEST_CASE("gels refuses wrong arguments and changes nothing", "[qr]") {
  using Catch::Contains;
  const Dense values = random_matrix<Number>(4, 9);
  auto a = distribute<Number>(values, {.tile_rows = 3});
  auto b = distribute<Number>(Dense(9, 2), {.tile_rows = 3});
  auto top = b.submatrix(0, 0, 4, 2);
  CHECK_THROWS_WITH(gels(world(), Op::none, a, top),
                    Contains("gels: matrix b must have 9 rows, to match the columns of a"));
  CHECK_THROWS_WITH(gels(world(), Op::transpose, a, b), Contains("op must be none or adjoint"));
  CHECK_THROWS_WITH(gels(world(), Op::none, a, b, {.inner_block = -1}),
                    Contains("gels: options.inner_block"));
  CHECK(Dense(a) == values);
}

}  // namespace
}  // namespace furl::la::test
