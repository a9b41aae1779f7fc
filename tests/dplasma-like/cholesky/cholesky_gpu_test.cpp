// Cholesky on GPUs, real or not. These tests are hidden unless [gpu] is asked for, and fail if a
// rank has none. Those marked [alone] need to be the only rank.
#include <catch2/catch.hpp>

#include "cholesky_checks.hpp"

namespace furl::la::test {
namespace {

// Whole numbers of the pool's units of 256 bytes.
constexpr Index tile = 16;
constexpr Index tile_bytes = tile * tile * sizeof(double);

// The cores get only the tasks that the pool is too small for.
class OnGpus : public Context {
 public:
  explicit OnGpus(const Settings& settings = {}) : Context(gpu_only(settings)) {
    REQUIRE(gpus() > 0);
  }

 private:
  static Settings gpu_only(Settings settings) {
    settings.threads = 2;
    settings.gpu_only = true;
    return settings;
  }
};

TEMPLATE_LIST_TEST_CASE("GPUs solve with ragged last tiles", "[.][gpu]", Scalars) {
  OnGpus context;
  check_both_triangles<TestType>(69, 7, {.tile_rows = tile}, {.tile_columns = 4}, context);
  // Only the tasks that send the 5 x 2 tiles of the right-hand sides to other ranks have no CUDA
  // body, in each of eight substitutions.
  CHECK(total(context, &Statistics::tasks) - total(context, &Statistics::gpu_tasks) ==
        (context.ranks() == 1 ? 0 : 80));
}

TEST_CASE("GPUs solve orders 0 and 1, and in LAPACK's layout", "[.][gpu]") {
  OnGpus context;
  for (const Index n : {0, 1}) check_both_triangles<double>(n, 2, {.tile_rows = 8}, {}, context);
  check_both_triangles<std::complex<float>>(37, 10, {.tile_rows = 7, .layout = Layout::lapack},
                                            {.layout = Layout::lapack}, context);
  CHECK(total(context, &Statistics::gpu_tasks) > 0);
}

// The vendor's libraries take other paths than for the small tiles of the other tests.
TEST_CASE("GPUs solve with large tiles, and find bad pivots in them", "[.][gpu][alone]") {
  OnGpus context;
  const MatrixSpec spec{.rows = 700, .tile_rows = 320};
  const Dense values = positive_definite<double>(spec.rows);
  const Dense rhs = random_matrix<double>(spec.rows, 1);
  for (const Uplo uplo : {Uplo::lower, Uplo::upper}) {
    auto a = distribute<double>(with_other_triangle(values, uplo, -4096), spec, context);
    auto b = distribute<double>(rhs, spec, context);
    CHECK(posv(context, uplo, a, b).ok());
    CHECK(solve_residual<double>(values, Dense(b), rhs) < residual_limit);
    const Dense factor(a);
    CHECK(factor == with_other_triangle(factor, uplo, -4096));
  }
  check_info_of<double>(context, spec, 601, {{601, 601, -1}});
  check_info_of<double>(context, spec, 601, {{601, 333, nan}});
}

TEST_CASE("each tile goes to the GPU once and comes back once", "[.][gpu][alone]") {
  const Uplo uplo = GENERATE(Uplo::lower, Uplo::upper);
  OnGpus context({.gpus = 1});
  check_factor<double>(context, uplo, 6 * tile - 3, tile);
  const Statistics counts = context.statistics();
  CHECK(counts.gpu_tasks == 56);
  CHECK(counts.tiles_to_gpus == 21);
  CHECK(counts.tiles_from_gpus == 21);
  CHECK(counts.tiles_between_gpus == 0);
  CHECK(counts.hidden_copies == 0);
}

TEST_CASE("a pool of three tiles is enough for every task", "[.][gpu]") {
  OnGpus context({.gpu_bytes = 3 * tile_bytes});
  check_factor<double>(context, Uplo::lower, 6 * tile, tile);
  CHECK(total(context, &Statistics::gpu_tasks) == 56);
  CHECK(total(context, &Statistics::tiles_to_gpus) > 21);
  check_both_triangles<double>(4 * tile + 5, tile + 1, {.tile_rows = tile}, {}, context);
}

TEST_CASE("the cores run the tasks whose tiles the pool cannot hold", "[.][gpu]") {
  // Of 35 tasks, 5 have one tile and 20 have two.
  const auto [pool_bytes, gpu_tasks] =
      GENERATE(table<Index, Index>({{tile_bytes / 2, 0}, {tile_bytes, 5}, {2 * tile_bytes, 25}}));
  OnGpus context({.gpu_bytes = pool_bytes});
  check_factor<double>(context, Uplo::upper, 5 * tile, tile);
  CHECK(total(context, &Statistics::gpu_tasks) == gpu_tasks);
}

// On four ranks the default grid is 2 x 2.
TEMPLATE_LIST_TEST_CASE("every rank hears of the first of two bad pivots on GPUs", "[.][gpu]",
                        Scalars) {
  OnGpus context;
  check_two_bad_pivots<TestType>(context);
  CHECK(total(context, &Statistics::gpu_tasks) > 0);
}

TEMPLATE_LIST_TEST_CASE("GPUs give LAPACK's info for NaN too", "[.][gpu][alone]", Scalars) {
  OnGpus context;
  const MatrixSpec spec{.rows = 14, .tile_rows = 6};
  check_info_in_every_row<TestType>(context, spec);
  check_info_of<TestType>(context, spec, 8, {{8, 8, nan}, {10, 10, -1}});
  check_info_of<TestType>(context, spec, 8, {{8, 8, -1}, {10, 1, nan}});
  check_info_of<TestType>(context, spec, 0, {{2, 2, {20, nan}}});
  CHECK(total(context, &Statistics::gpu_tasks) == total(context, &Statistics::tasks));
}

TEST_CASE("NaN passes between the GPUs of several ranks", "[.][gpu]") {
  OnGpus context;
  check_info_in_every_row<double>(context, {.rows = 9, .tile_rows = 3});
  CHECK(total(context, &Statistics::gpu_tasks) > 0);
}

// A small pool mixes the two in the same way on any device.
TEST_CASE("GPUs and split tasks share one factorisation", "[.][gpu]") {
  const Index pool_tiles = GENERATE(1, 2);
  OnGpus context(
      {.gpu_bytes = pool_tiles * tile_bytes, .inner_tile = 5, .splitting = Splitting::always});
  check_both_triangles<double>(4 * tile + 7, 2, {.tile_rows = tile}, {}, context);
  const MatrixSpec spec{.rows = 4 * tile + 7, .tile_rows = tile};
  check_info_of<double>(context, spec, 23, {{23, 23, -1}, {60, 60, -1}});
  check_info_of<double>(context, spec, 55, {{55, 7, nan}});
  CHECK(total(context, &Statistics::gpu_tasks) > 0);
  CHECK(total(context, &Statistics::nested_tasks) > 0);
}

}  // namespace
}  // namespace furl::la::test
