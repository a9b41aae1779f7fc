// Matrices that have no Cholesky factor, and arguments that are wrong.
#include <catch2/catch.hpp>

#include <furl/la/cholesky.hpp>

#include "cholesky_checks.hpp"
#include "support/reference.hpp"

namespace furl::la::test {
namespace {

using Catch::Contains;

template <Scalar T>
void check_info(Index info, std::initializer_list<Change> changes) {
  check_info_of<T>(world(), {.rows = 20, .tile_rows = 6}, info, changes);
}

// On four ranks the default grid is 2 x 2.
TEMPLATE_LIST_TEST_CASE("every rank hears of the first of two bad pivots, and the next call works",
                        "[cholesky][anywhere]", Scalars) {
  check_two_bad_pivots<TestType>(world());
}

TEST_CASE("a bad pivot leaves the leading minor factored and the other triangle alone",
          "[cholesky][anywhere]") {
  check_what_a_failure_leaves(world(), 6);
}

// Not [cholesky][anywhere], which also runs on GPUs: a rank hears later there.
TEST_CASE("no rank goes on computing after a bad pivot") {
  Dense values = positive_definite<double>(60);
  values(0, 0) = -1;
  // In one column of ranks, each hears before its first update. In a wider grid a rank hears only
  // with its first panel, and what it has updated by then depends on the schedule.
  auto a = distribute<double>(values, {.tile_rows = 4, .grid{.columns = 1}});
  CHECK(potrf(world(), Uplo::lower, a).info == 1);
  // Factoring the last tile would have taken the square root of this entry, about 24.
  CHECK(Dense(a)(59, 59).real() > 10);
}

TEMPLATE_LIST_TEST_CASE("NaN is a bad pivot in its row", "[cholesky][anywhere]", Scalars) {
  for (const auto& [row, column] : {std::pair{1, 1}, {9, 9}, {11, 8}, {17, 2}, {20, 20}}) {
    check_info<TestType>(row, {{row, column, nan}});
  }
  check_info<TestType>(8, {{8, 8, nan}, {10, 10, -1}});
  check_info<TestType>(8, {{8, 8, -1}, {10, 1, nan}});
}

TEST_CASE("NaN in an imaginary part counts, except on the diagonal, where LAPACK ignores it",
          "[cholesky][anywhere]") {
  check_info<std::complex<double>>(11, {{11, 8, {0, nan}}});
  check_info<std::complex<double>>(0, {{9, 9, {20, nan}}});
}

TEMPLATE_LIST_TEST_CASE("infinities give LAPACK's info", "[cholesky][anywhere]", Scalars) {
  check_info<TestType>(8, {{8, 8, -infinity}});
  check_info<TestType>(11, {{11, 8, infinity}});
  check_info<TestType>(17, {{17, 2, infinity}});
}

// To cuSOLVER it is a bad one, as docs/library.md says.
TEMPLATE_LIST_TEST_CASE("on cores an infinite pivot is valid, as in LAPACK", "[cholesky]",
                        Scalars) {
  check_info<TestType>(0, {{8, 8, infinity}});
  check_info<TestType>(11, {{8, 8, infinity}, {11, 8, nan}});
  check_info<TestType>(11, {{8, 8, infinity}, {11, 8, infinity}});
  check_info<TestType>(17, {{8, 8, infinity}, {17, 8, nan}});
}

TEST_CASE("NaN in the other triangle is not read", "[cholesky][anywhere]") {
  const Dense values = positive_definite<double>(20);
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) {
    auto a = distribute<double>(with_other_triangle(values, uplo, nan), {.tile_rows = 6});
    CHECK(potrf(world(), uplo, a).ok());
    CHECK(factor_residual<double>(values, uplo, Dense(a)) < residual_limit);
  }
}

TEST_CASE("a wrong argument is named before any entry changes", "[cholesky][anywhere]") {
  Context& context = world();
  const Dense values = positive_definite<double>(12);
  auto a = distribute<double>(values, {.tile_rows = 4});
  const auto zeros = [&](const MatrixSpec& spec) { return TiledMatrix<double>(context, spec); };

  auto oblong = zeros({.rows = 12, .columns = 8, .tile_rows = 4});
  CHECK_THROWS_WITH(potrf(context, Uplo::lower, oblong),
                    Contains("potrf: matrix a must be square, but is 12 x 8"));
  auto oblong_tiles = zeros({.rows = 12, .columns = 12, .tile_rows = 4, .tile_columns = 3});
  CHECK_THROWS_WITH(potrs(context, Uplo::lower, oblong_tiles, oblong),
                    Contains("potrs: matrix a must have square tiles"));
  auto too_short = zeros({.rows = 11, .columns = 1, .tile_rows = 4});
  CHECK_THROWS_WITH(posv(context, Uplo::lower, a, too_short),
                    Contains("posv: matrix b must have 12 rows"));
  auto other_tiles = zeros({.rows = 12, .columns = 1, .tile_rows = 5});
  CHECK_THROWS_WITH(posv(context, Uplo::lower, a, other_tiles),
                    Contains("matrix b must have tiles of 4 rows"));
  CHECK_THROWS_WITH(posv(context, Uplo::lower, a, a), Contains("matrix b shares memory with a"));

  Context another({.threads = 1});
  TiledMatrix<double> foreign(another, {.rows = 12, .columns = 12, .tile_rows = 4});
  CHECK_THROWS_WITH(potrf(context, Uplo::lower, foreign), Contains("a belongs to another context"));
  CHECK_THROWS_WITH(posv(context, Uplo::lower, a, foreign),
                    Contains("b belongs to another context"));
  CHECK(Dense(a) == values);
}

TEST_CASE("memory that overlaps on one rank is refused on all", "[cholesky][anywhere]") {
  std::vector<double> memory(200);
  TiledMatrix<double> a(world(), {.rows = 12, .columns = 12, .tile_rows = 4}, memory);
  TiledMatrix<double> b(world(), {.rows = 12, .columns = 1, .tile_rows = 4},
                        std::span(memory).subspan(world().rank() == 0 ? 15 : 150));
  CHECK_THROWS_WITH(posv(world(), Uplo::lower, a, b), Contains("matrix b shares memory with a"));
}

TEST_CASE("ranks that name different triangles get an error", "[cholesky][anywhere]") {
  auto a = distribute<double>(positive_definite<double>(12), {.tile_rows = 4});
  const Uplo uplo = world().rank() == 0 ? Uplo::lower : Uplo::upper;
  if (world().ranks() == 1) {
    CHECK(potrf(world(), uplo, a).ok());
  } else {
    CHECK_THROWS_AS(potrf(world(), uplo, a), Error);
  }
}

}  // namespace
}  // namespace furl::la::test
