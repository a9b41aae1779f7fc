// potrf when the cores split its tasks, on however many ranks the test is started.
#include <catch2/catch.hpp>

#include "cholesky_checks.hpp"

namespace furl::la::test {
namespace {

Settings always_split(Index inner_tile) {
  return {.threads = 2, .gpus = 0, .inner_tile = inner_tile, .splitting = Splitting::always};
}

TEMPLATE_LIST_TEST_CASE("split tasks solve with ragged tiles and sub-tiles", "[split]", Scalars) {
  Context context(always_split(5));
  check_both_triangles<TestType>(55, 3, {.tile_rows = 16}, {}, context);
  CHECK(total(context, &Statistics::nested_tasks) > 0);
}

TEST_CASE("split tasks solve with a last tile of one row, and in LAPACK's layout", "[split]") {
  Context context(always_split(5));
  check_both_triangles<std::complex<double>>(49, 3, {.tile_rows = 16}, {}, context);
  check_both_triangles<double>(55, 3, {.tile_rows = 16, .layout = Layout::lapack}, {}, context);
  CHECK(total(context, &Statistics::nested_tasks) > 0);
}

TEST_CASE("each of potrf's four steps splits, without a copy", "[split]") {
  const Uplo uplo = GENERATE(Uplo::lower, Uplo::upper);
  Context context(always_split(4));
  check_factor<double>(context, uplo, 36, 12);
  // Three factors, three solves, three updates of the diagonal and one other, on 3 x 3 sub-tiles.
  CHECK(total(context, &Statistics::nested_tasks) == 3 * 10 + 3 * 18 + 3 * 6 + 9);
  CHECK(total(context, &Statistics::tasks) == 10);
  CHECK(total(context, &Statistics::hidden_copies) == 0);
}

TEST_CASE("few workers get larger sub-tiles than many", "[split]") {
  const auto nested_tasks = [](int threads) {
    Settings settings = always_split(4);
    settings.threads = threads;
    Context context(settings);
    check_factor<double>(context, Uplo::upper, 70, 35);
    return total(context, &Statistics::nested_tasks);
  };
  // The factors have 9 x 9 sub-tiles in any case. The solve and the update have those or 5 x 5.
  CHECK(nested_tasks(3) == 2 * 165 + 9 * 45 + 45);
  CHECK(nested_tasks(2) == 2 * 165 + 5 * 15 + 15);
}

TEMPLATE_LIST_TEST_CASE("a bad pivot in a sub-tile has its place in the matrix", "[split][alone]",
                        Scalars) {
  Context context(always_split(4));
  check_info_in_every_row<TestType>(context, {.rows = 26, .tile_rows = 10});
  CHECK(total(context, &Statistics::nested_tasks) > 0);
}

TEST_CASE("a failure in a split task keeps its promises, and the next call works", "[split]") {
  Context context(always_split(5));
  check_two_bad_pivots<double>(context);
  check_info_in_every_row<double>(context, {.rows = 17, .tile_rows = 7});
  check_what_a_failure_leaves(context, 14);
}

}  // namespace
}  // namespace furl::la::test
