// The parts of furl-la that its command line cannot put to the test.
#include <catch2/catch.hpp>

#include <furl/la/cholesky.hpp>

#include "measures.hpp"
#include "residuals.hpp"
#include "shape.hpp"
#include "support/reference.hpp"

namespace furl::la::tool {
namespace {

using test::Dense;
using test::world;

template <Scalar T>
void add_to(TiledMatrix<T>& matrix, Index row, Index column, double error) {
  Dense values(matrix);
  values(row, column) += error;
  test::assign(matrix, values);
}

// There are more right-hand sides in a tile than the check takes at a time.
template <Scalar T>
struct Solved {
  explicit Solved(Uplo uplo)
      : a(random_positive_definite<T>(world(), {.rows = 90, .columns = 90, .tile_rows = 16}, uplo,
                                      1)),
        b(ones<T>(world(), {.rows = 90, .columns = 75, .tile_rows = 16, .tile_columns = 70})) {
    test::assign(b.matrix, test::random_matrix<T>(90, 75));
    b.remember();
    CHECK(posv(world(), uplo, a.matrix, b.matrix).ok());
  }

  Operand<T> a;
  Operand<T> b;
};

TEMPLATE_LIST_TEST_CASE("the checks pass a result and fail it with one entry corrupted", "[check]",
                        test::Scalars) {
  const Uplo uplo = GENERATE(Uplo::lower, Uplo::upper);
  const double error =
      GENERATE(as<double>{}, 1e5 * std::numeric_limits<Real<TestType>>::epsilon(), test::nan);
  Solved<TestType> solved(uplo);
  auto& [a, b] = solved;
  CHECK(passes(cholesky_residual(a)));
  CHECK(passes(solve_residual(a, b)));

  add_to(a.matrix, uplo == Uplo::lower ? 80 : 3, uplo == Uplo::lower ? 3 : 80, error);
  CHECK_FALSE(passes(cholesky_residual(a)));
  add_to(b.matrix, 40, uplo == Uplo::lower ? 66 : 74, error);
  CHECK_FALSE(passes(solve_residual(a, b)));
}

TEST_CASE("the residual of a solution is LAPACK's, at any scale") {
  const double scale = GENERATE(1.0, 5e306, 1e-280);
  Dense values = test::positive_definite<double>(30);
  const Dense x = test::random_matrix<double>(30, 1);
  const double expected = test::solve_residual<double>(values, x, Dense(30, 1));
  for (auto& entry : values.entries) entry *= scale;
  Operand<double> a{test::distribute<double>(values, {.tile_rows = 7}), Uplo::upper, {}};
  Operand<double> b{test::distribute<double>(Dense(30, 1), {.tile_rows = 7}), std::nullopt, {}};
  a.remember();
  b.remember();
  b.matrix.fill([&](Index row, Index /*column*/) { return x(row, 0).real() / 64; });
  CHECK(solve_residual(a, b) == Approx(expected).epsilon(1e-12));
}

TEST_CASE("a generated matrix is Hermitian and does not depend on its tiles or their owners") {
  using T = std::complex<double>;
  const auto lower = random_positive_definite<T>(
      world(), {.rows = 30, .columns = 30, .tile_rows = 4, .grid{.columns = 1}}, Uplo::lower, 5);
  const auto upper = random_positive_definite<T>(
      world(), {.rows = 30, .columns = 30, .tile_rows = 7}, Uplo::upper, 5);
  CHECK(with_other_triangle(Dense(lower.matrix), Uplo::lower, 0) ==
        adjoint(with_other_triangle(Dense(upper.matrix), Uplo::upper, 0)));
  CHECK(Dense(lower.matrix)(0, 29) == 0.0);
}

TEST_CASE("the norm of a solution neither overflows nor vanishes") {
  for (const double entry : {0.0, 1e-200, 1e200}) {
    TiledMatrix<double> x(world(), {.rows = 9, .columns = 1, .tile_rows = 2});
    x.fill([&](Index /*row*/, Index /*column*/) { return entry; });
    CHECK(frobenius_norm(x) == 3 * entry);
  }
}

TEST_CASE("default tiles grow with the matrix and shrink with the workers") {
  CHECK(default_tile_size(8000, {.workers = 2}) == 384);
  CHECK(default_tile_size(2000, {.workers = 2}) == 192);
  CHECK(default_tile_size(8000, {.workers = 64}) == 160);
  CHECK(default_tile_size(0, {.workers = 1}) == 64);
  CHECK(default_tile_size(1'000'000, {.workers = 64}) == 512);
}

TEST_CASE("the default tile is larger with GPUs") {
  CHECK(default_tile_size(40'000, {.workers = 16, .gpus = 1}) == 2048);
  CHECK(default_tile_size(8000, {.workers = 16, .gpus = 1}) == 1024);
  CHECK(default_tile_size(16'000, {.workers = 16, .gpus = 4}) == 1024);
  CHECK(default_tile_size(0, {.gpus = 1}) == 512);
}

}  // namespace
}  // namespace furl::la::tool
