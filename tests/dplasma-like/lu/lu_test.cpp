// LU and its solvers on good input, on however many ranks the test is started.
#include "kernels/lapacke.hpp"
#include "lu_checks.hpp"
#include "support/hard_matrices.hpp"

namespace furl::la::test {
namespace {

template <Scalar T>
Pivots lapack_pivots(const Dense& values) {
  std::vector<T> entries(values.entries.size());
  std::ranges::transform(values.entries, entries.begin(), as<T>);
  const int m = vendor::narrow(values.rows);
  const int n = vendor::narrow(values.columns);
  std::vector<lapack_int> pivots(std::min(m, n));
  FURL_LAPACKE(T, getrf)(LAPACK_COL_MAJOR, m, n, entries.data(), m, pivots.data());
  return {pivots.begin(), pivots.end()};
}

template <Scalar T>
void check_hard_matrices(Index rows, Index columns, const MatrixSpec& spec) {
  for (const HardMatrix& hard : hard_matrices<T>(rows, columns)) {
    CAPTURE(hard.name, rows, columns);
    if (rows == columns && hard.zero_column == 0) {
      check_lu_solvers<T>(hard.values, spec);
    } else {
      check_getrf<T>(hard.values, spec, hard.zero_column);
    }
  }
}

template <Scalar T>
Dense diagonally_dominant(Index rows, Index columns) {
  return random_matrix<T>(rows, columns) + 64.0 * identity(rows, columns);
}

TEMPLATE_LIST_TEST_CASE("LU passes LAPACK's tests on its hard matrices", "[lu][anywhere]",
                        Scalars) {
  check_hard_matrices<TestType>(13, 13, {.tile_rows = 5});
}

TEMPLATE_LIST_TEST_CASE("LU passes them in every shape and distribution", "[lu][.][full]",
                        Scalars) {
  for (const MatrixSpec& spec : distributions(6)) {
    check_hard_matrices<TestType>(27, 27, spec);
    check_hard_matrices<TestType>(40, 15, spec);
    check_hard_matrices<TestType>(15, 40, spec);
  }
}

TEMPLATE_LIST_TEST_CASE("getrf finds LAPACK's pivots, in any shape", "[lu][anywhere]", Scalars) {
  for (const auto& [rows, columns] : {std::pair(45, 45), {45, 19}, {19, 45}, {45, 1}, {1, 45}}) {
    CAPTURE(rows, columns);
    const Dense values = random_matrix<TestType>(rows, columns);
    CHECK(check_getrf<TestType>(values, {.tile_rows = 8}) == lapack_pivots<TestType>(values));
  }
}

TEST_CASE("getrf takes the first of equal pivots, whichever rank has it", "[lu][anywhere]") {
  Dense values = identity(12, 12);
  for (const Index row : {3, 6, 11}) values(row, 0) = row == 3 ? -2 : 2;
  const Pivots pivots = check_getrf<double>(values, {.tile_rows = 2, .grid{.columns = 1}});
  CHECK(pivots[0] == 4);
  CHECK(pivots == lapack_pivots<double>(values));
}

TEST_CASE("getrf follows a row that is a pivot's again and again", "[lu][anywhere]") {
  Dense shift(14, 14);
  for (Index i = 0; i < 14; ++i) shift(i, (i + 1) % 14) = static_cast<double>(i + 1);
  CHECK(check_getrf<double>(shift, {.tile_rows = 4}) == Pivots(14, 14));
}

TEST_CASE("getrf divides by pivots that have no reciprocal", "[lu]") {
  constexpr double tiny = 0x1p-1060;
  Dense values = identity(3, 3);
  values(0, 0) = tiny;
  values(2, 0) = 4 * tiny;
  auto a = distribute<double>(values, {.tile_rows = 2});
  Pivots pivots;
  CHECK(getrf(world(), a, pivots).ok());
  CHECK(Dense(a)(2, 0) == 0.25);
}

TEST_CASE("LU solves on every distribution", "[lu][anywhere]") {
  for (const MatrixSpec& spec : distributions(3)) {
    check_lu_solvers<double>(random_matrix<double>(23, 23), spec, {.grid{.columns = 1}});
  }
}

TEST_CASE("LU solves orders 0 and 1 and a single tile", "[lu][anywhere]") {
  for (const Index n : {0, 1, 8}) {
    check_lu_solvers<double>(random_matrix<double>(n, n), {.tile_rows = 8});
  }
  check_getrf<double>(Dense(0, 20), {.tile_rows = 8});
  check_getrf<double>(Dense(20, 0), {.tile_rows = 8});
}

TEST_CASE("getri takes several tile columns at once in a large matrix", "[lu]") {
  check_lu_solvers<double>(random_matrix<double>(65, 65), {.tile_rows = 2});
}

TEST_CASE("LU works in views, and leaves what is around them", "[lu][anywhere]") {
  const Dense around = random_matrix<Number>(24, 30);
  for (const auto& [row, column] : {std::pair(4, 8), {3, 2}}) {
    auto whole = distribute<Number>(around, {.tile_rows = 4});
    auto a = whole.submatrix(row, column, 14, 14);
    auto b = whole.submatrix(row, column + 16, 14, 3);
    check_lu_solvers(random_matrix<Number>(14, 14), a, b);
    assign(a, block_of(around, row, column, 14, 14));
    assign(b, block_of(around, row, column + 16, 14, 3));
    CHECK(Dense(whole) == around);
  }
}

TEMPLATE_LIST_TEST_CASE("several cores share a panel of getrf", "[lu]", Scalars) {
  Context context({.threads = 2, .inner_tile = 8, .splitting = Splitting::always});
  for (const auto& [rows, columns] : {std::pair(110, 90), {40, 90}}) {
    const Dense values = random_matrix<TestType>(rows, columns);
    CHECK(check_getrf<TestType>(values, {.tile_rows = 75}, 0, context) ==
          lapack_pivots<TestType>(values));
  }
  CHECK(total(context, &Statistics::nested_tasks) > 0);
}

TEST_CASE("getrf factors its panels and updates on GPUs", "[lu][.][gpu]") {
  Context context({.threads = 2, .gpu_streams = 2});
  constexpr Index tiles = 7;
  const Dense values = random_matrix<double>(8 * tiles, 8 * tiles);
  // With one row of ranks, the exchanges to the left of the panels are made on the host.
  const MatrixSpec spec{.tile_rows = 8, .grid{.rows = 1}};
  CHECK(check_getrf<double>(values, spec, 0, context) == lapack_pivots<double>(values));
  // Each tile to the right of a panel has its rows exchanged, and is solved for or updated.
  Index expected = 0;
  for (Index left = 1; left < tiles; ++left) expected += 2 * left * (left + 1);
  // A panel is allocated and factored, and each of its tiles is gathered and scattered.
  for (Index left = 1; left <= tiles; ++left) expected += 2 + 2 * left;
  CHECK(total(context, &Statistics::gpu_tasks) == expected);
}

TEMPLATE_LIST_TEST_CASE("getrf_nopiv factors any shape, and getrs solves with it", "[lu][anywhere]",
                        Scalars) {
  for (const auto& [rows, columns] : {std::pair(0, 0), {1, 1}, {29, 10}, {10, 29}, {29, 29}}) {
    const Dense values = diagonally_dominant<TestType>(rows, columns);
    auto a = distribute<TestType>(values, {.tile_rows = 8});
    CHECK(getrf_nopiv(world(), a).ok());
    CHECK(lu_residual<TestType>(values, Dense(a), {}) < residual_limit);
    if (rows != columns) continue;
    const Dense rhs = random_matrix<TestType>(rows, 2);
    auto b = distribute<TestType>(rhs, {.tile_rows = 8});
    getrs(world(), Op::none, a, {}, b);
    CHECK(solve_residual<TestType>(values, Dense(b), rhs) < residual_limit);
  }
}

TEMPLATE_LIST_TEST_CASE("getrf_nopiv factors LAPACK's hard definite matrices", "[lu][anywhere]",
                        Scalars) {
  for (const HardMatrix& hard : hard_positive_definite_matrices<TestType>(13)) {
    CAPTURE(hard.name);
    auto a = distribute<TestType>(hard.values, {.tile_rows = 5});
    CHECK(getrf_nopiv(world(), a).info == hard.zero_column);
    if (hard.zero_column != 0) continue;
    CHECK(lu_residual<TestType>(hard.values, Dense(a), {}) < residual_limit);
  }
}

TEMPLATE_LIST_TEST_CASE("laswp exchanges rows, and undoes that", "[lu][anywhere]", Scalars) {
  const Dense values = random_matrix<TestType>(21, 9);
  const Pivots pivots{21, 21, 4, 9, 5, 21, 9, 8, 13, 12};
  for (MatrixSpec spec : distributions(4)) {
    spec.tile_columns = 5;
    auto a = distribute<TestType>(values, spec);
    laswp(world(), Direction::forward, pivots, a);
    CHECK(Dense(a) == with_rows_exchanged(values, pivots));
    laswp(world(), Direction::backward, pivots, a);
    CHECK(Dense(a) == values);
  }
}

TEMPLATE_LIST_TEST_CASE("LU's residuals notice one wrong entry or pivot", "[lu]", Scalars) {
  const Dense values = diagonally_dominant<TestType>(20, 20);
  auto a = distribute<TestType>(values, {.tile_rows = 8});
  Pivots pivots = check_getrf(values, a);
  const double error = 1e4 * std::numeric_limits<Real<TestType>>::epsilon();
  const Dense factors(a);
  Dense corrupted = factors;
  corrupted(17, 3) += error;
  CHECK(lu_residual<TestType>(values, corrupted, pivots) > residual_limit);
  corrupted(17, 3) = 1.01;
  CHECK_FALSE(has_small_multipliers(corrupted));

  CHECK(getri(world(), a, pivots).ok());
  corrupted = Dense(a);
  corrupted(17, 3) += error;
  CHECK(inverse_residual<TestType>(values, corrupted) > residual_limit);
  ++pivots[5];
  CHECK(lu_residual<TestType>(values, factors, pivots) > residual_limit);
}

}  // namespace
}  // namespace furl::la::test
