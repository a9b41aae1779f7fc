// LU on singular and NaN input, and with wrong arguments.
#include "lu_checks.hpp"

namespace furl::la::test {
namespace {

using Catch::Contains;

TEMPLATE_LIST_TEST_CASE("gesv reports the first of two zero pivots, and the next call works",
                        "[lu][anywhere]", Scalars) {
  const Dense good = random_matrix<TestType>(137, 137);
  const Dense rhs = random_matrix<TestType>(137, 2);
  Dense bad = good;
  for (Index i = 0; i < 137; ++i) bad(i, 13) = bad(i, 99) = 0;
  auto a = distribute<TestType>(bad, {.tile_rows = 32});
  auto b = distribute<TestType>(rhs, {.tile_rows = 32});
  Pivots pivots;
  CHECK(gesv(world(), a, pivots, b).info == 14);
  CHECK(Dense(b) == rhs);
  const Dense factors(a);
  CHECK(lu_residual<TestType>(bad, factors, pivots) < residual_limit);
  CHECK(getri(world(), a, pivots).info == 14);
  CHECK(Dense(a) == factors);

  assign(a, good);
  CHECK(gesv(world(), a, b).ok());
  CHECK(solve_residual<TestType>(good, Dense(b), rhs) < residual_limit);
}

// To LAPACK, NaN is no zero pivot.
TEMPLATE_LIST_TEST_CASE("getrf passes NaN and infinity on, with pivots in range", "[lu][anywhere]",
                        Scalars) {
  for (const double stranger : {nan, infinity}) {
    for (const auto& [row, column] : {std::pair(0, 0), {20, 0}, {0, 20}, {11, 6}}) {
      Dense values = random_matrix<TestType>(21, 21);
      values(row, column) = stranger;
      auto a = distribute<TestType>(values, {.tile_rows = 8});
      Pivots pivots;
      CHECK(getrf(world(), a, pivots).ok());
      for (Index i = 0; i < 21; ++i) CHECK((pivots[i] > i && pivots[i] <= 21));
      CHECK_FALSE(std::isfinite(norm(Dense(a))));
    }
  }
}

TEST_CASE("getrf takes NaN for a pivot only on the diagonal, as the reference LAPACK does",
          "[lu]") {
  for (const Index row : {0, 1, 9, 19}) {
    Dense column(20, 1);
    column(row, 0) = nan;
    auto a = distribute<double>(column, {.tile_rows = 8});
    Pivots pivots;
    CHECK(getrf(world(), a, pivots).info == (row == 0 ? 0 : 1));
    CHECK(pivots == Pivots{1});
  }
}

TEST_CASE("LU refuses wrong arguments before it changes any", "[lu]") {
  const Dense values = random_matrix<double>(6, 6);
  auto a = distribute<double>(values, {.tile_rows = 2});
  auto b = distribute<double>(values, {.tile_rows = 2});
  auto tall = distribute<double>(Dense(7, 6), {.tile_rows = 2});
  auto oblong = distribute<double>(values, {.tile_rows = 3, .tile_columns = 2});
  auto inside = a.submatrix(0, 4, 6, 1);
  Pivots pivots{1, 2, 3, 4, 5, 6};
  CHECK_THROWS_WITH(getrf(world(), oblong, pivots), Contains("getrf: matrix a must have square"));
  CHECK_THROWS_WITH(getrf_nopiv(world(), oblong), Contains("matrix a must have square tiles"));
  CHECK_THROWS_WITH(gesv(world(), tall, b), Contains("gesv: matrix a must be square"));
  CHECK_THROWS_WITH(gesv(world(), a, tall), Contains("matrix b must have 6 rows"));
  CHECK_THROWS_WITH(gesv(world(), a, oblong), Contains("matrix b must have tiles of 2 rows"));
  CHECK_THROWS_WITH(gesv(world(), a, inside), Contains("matrix b shares memory with a"));
  CHECK_THROWS_WITH(getri(world(), tall, pivots), Contains("getri: matrix a must be square"));
  CHECK_THROWS_WITH(getrs(world(), Op::none, a, Pivots{1, 2}, b),
                    Contains("pivots must have 6 entries"));
  CHECK_THROWS_WITH(laswp(world(), Direction::forward, Pivots(7, 7), a),
                    Contains("pivots has 7 entries, but there are only 6 rows"));
  pivots[3] = 3;
  CHECK_THROWS_WITH(getri(world(), a, pivots), Contains("pivots[3] must be from 4 to 6, but is 3"));
  pivots[3] = 7;
  CHECK_THROWS_WITH(getrs(world(), Op::none, a, pivots, b), Contains("but is 7"));
  if (world().ranks() > 1) {
    pivots[3] = world().rank() == 1 ? 5 : 4;
    CHECK_THROWS_WITH(laswp(world(), Direction::forward, pivots, a),
                      Contains("laswp: pivots is not the same on every rank"));
  }
  CHECK(Dense(a) == values);
  CHECK(Dense(b) == values);
}

}  // namespace
}  // namespace furl::la::test
