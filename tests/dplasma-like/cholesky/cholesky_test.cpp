// potrf, potrs and posv on good input, on however many ranks the test is started.
#include <catch2/catch.hpp>

#include <furl/la/cholesky.hpp>

#include "blas/framed.hpp"
#include "cholesky_checks.hpp"
#include "support/hard_matrices.hpp"
#include "support/reference.hpp"

namespace furl::la::test {
namespace {

int scattered(Index i, Index j) { return static_cast<int>((i * i + 3 * j + 1) % world().ranks()); }

TEMPLATE_LIST_TEST_CASE("Cholesky solves with ragged last tiles", "[cholesky][anywhere]", Scalars) {
  check_both_triangles<TestType>(37, 7, {.tile_rows = 8}, {.tile_columns = 3});
}

// On six ranks the default grid is 2 x 3, and most of them own nothing.
TEMPLATE_LIST_TEST_CASE("Cholesky solves orders 0 and 1 and a single tile", "[cholesky][anywhere]",
                        Scalars) {
  for (const Index n : {0, 1, 8}) check_both_triangles<TestType>(n, 2, {.tile_rows = 8}, {});
}

TEST_CASE("Cholesky solves with two tiles, tiles of one entry and no right-hand side",
          "[cholesky][anywhere]") {
  check_both_triangles<double>(9, 1, {.tile_rows = 8}, {});
  check_both_triangles<double>(6, 2, {.tile_rows = 1}, {});
  check_both_triangles<double>(20, 0, {.tile_rows = 8}, {});
}

TEST_CASE("Cholesky solves with tiles beyond what MPI sends eagerly", "[cholesky][anywhere]") {
  check_both_triangles<std::complex<double>>(135, 20, {.tile_rows = 66}, {});
}

TEST_CASE("Cholesky solves on every grid, whatever that of the right-hand sides",
          "[cholesky][anywhere]") {
  for (int rows = 1; rows <= world().ranks(); ++rows) {
    CAPTURE(rows);
    check_both_triangles<double>(31, 9, {.tile_rows = 4, .grid{.rows = rows}},
                                 {.grid{.columns = rows}});
  }
}

TEST_CASE("Cholesky solves with super-tiles", "[cholesky][anywhere]") {
  check_both_triangles<std::complex<double>>(
      43, 9, {.tile_rows = 4, .grid{.super_rows = 3, .super_columns = 2}},
      {.tile_columns = 2, .grid{.super_rows = 2}});
}

TEST_CASE("Cholesky solves in LAPACK's layout", "[cholesky][anywhere]") {
  check_both_triangles<std::complex<float>>(37, 10, {.tile_rows = 8, .layout = Layout::lapack},
                                            {.layout = Layout::lapack});
}

TEST_CASE("Cholesky solves on the user's own distributions", "[cholesky][anywhere]") {
  const auto last = [](Index /*i*/, Index /*j*/) { return world().ranks() - 1; };
  check_both_triangles<double>(37, 10, {.tile_rows = 5, .owner = scattered}, {.owner = last});
  check_both_triangles<double>(37, 10, {.tile_rows = 5, .owner = last}, {.owner = scattered});
}

TEST_CASE("Cholesky solves with both matrices interleaved in one array of the user's",
          "[cholesky][anywhere]") {
  constexpr Index n = 21;
  constexpr Index ld = 2 * n + 1;
  constexpr double padding = 7;
  std::vector<double> memory(ld * n, padding);
  MatrixSpec spec{.rows = n, .columns = n, .tile_rows = 4, .layout = Layout::lapack};
  TiledMatrix<double> a(world(), spec, memory, ld);
  spec.columns = 6;
  TiledMatrix<double> b(world(), spec, std::span(memory).subspan(n), ld);
  check_solve(Uplo::lower, a, b);
  for (Index column = 0; column < n; ++column) CHECK(memory[2 * n + column * ld] == padding);
}

TEST_CASE("Cholesky solves on views, and leaves the entries around them", "[cholesky][anywhere]") {
  for (const auto& [a_margin, b_margin] : {std::pair{4, 8}, {3, 0}, {4, 1}}) {
    CAPTURE(a_margin, b_margin);
    Framed<double> a(Dense(14, 14), {.tile_rows = 4}, a_margin);
    Framed<double> b(Dense(14, 3), {.tile_rows = 4}, b_margin);
    check_solve(a_margin == 3 ? Uplo::upper : Uplo::lower, a.view(), b.view());
    CHECK(a.values() == Dense(a.view()));
    CHECK(b.values() == Dense(b.view()));
  }
}

TEMPLATE_LIST_TEST_CASE("Cholesky passes on LAPACK's hard matrices", "[cholesky][anywhere]",
                        Scalars) {
  constexpr Index n = 14;
  Uplo uplo = Uplo::lower;
  for (const HardMatrix& hard : hard_positive_definite_matrices<TestType>(n)) {
    uplo = uplo == Uplo::lower ? Uplo::upper : Uplo::lower;
    CAPTURE(hard.name, uplo);
    auto a = distribute<TestType>(hard.values, {.tile_rows = 4});
    // As in LAPACK's tests, the solution is of moderate size.
    auto b = distribute<TestType>(hard.values * random_matrix<TestType>(n, 2), {.tile_rows = 4});
    const Dense rhs(b);
    CHECK(posv(world(), uplo, a, b).info == hard.zero_column);
    if (hard.zero_column != 0) continue;
    CHECK(factor_residual<TestType>(hard.values, uplo, Dense(a)) < residual_limit);
    CHECK(solve_residual<TestType>(hard.values, Dense(b), rhs) < residual_limit);
  }
}

// Or a run of these tests that is meant for GPUs could pass without one.
TEST_CASE("GPUs take a share of potrf's tasks", "[.][with-gpus]") {
  check_factor<double>(world(), Uplo::lower, 64, 8);
  CHECK(total(world(), &Statistics::gpu_tasks) > 0);
}

TEST_CASE("potrf runs one task for each kernel of the tile algorithm", "[cholesky][anywhere]") {
  constexpr Index tiles = 9;
  auto a = distribute<double>(positive_definite<double>(2 * tiles), {.tile_rows = 2});
  Index tasks = -world().statistics().tasks;
  CHECK(potrf(world(), Uplo::lower, a).ok());
  tasks += world().statistics().tasks;
  world().all_reduce(std::span(&tasks, 1), Reduction::sum);
  CHECK(tasks == tiles * (tiles + 1) * (tiles + 2) / 6);
}

TEMPLATE_LIST_TEST_CASE("the reference residuals notice one wrong entry", "[cholesky][anywhere]",
                        Scalars) {
  const Dense original = positive_definite<TestType>(20);
  const Dense rhs = random_matrix<TestType>(20, 2);
  auto a = distribute<TestType>(original, {.tile_rows = 8});
  auto b = distribute<TestType>(rhs, {.tile_rows = 8});
  CHECK(posv(world(), Uplo::lower, a, b).ok());
  const double error = 1e4 * std::numeric_limits<Real<TestType>>::epsilon();
  Dense factor(a);
  factor(17, 3) += error;
  CHECK(factor_residual<TestType>(original, Uplo::lower, factor) > residual_limit);
  Dense x(b);
  x(17, 1) += error;
  CHECK(solve_residual<TestType>(original, x, rhs) > residual_limit);
}

}  // namespace
}  // namespace furl::la::test
