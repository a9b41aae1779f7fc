#include <algorithm>
#include <atomic>
#include <functional>
#include <stdexcept>
#include <vector>

#include "affine.jdf.hpp"
#include "halves.jdf.hpp"
#include "handover.jdf.hpp"
#include "runtime/support.hpp"

using furl::Nested;
using furl::Splitting;
using Matrix = furl::TiledMatrix<long>;
using Tile = furl::Tile<long>;

namespace {

furl::Settings splitting(Splitting when, int threads = 2) {
  return {.threads = threads, .inner_tile = 4, .splitting = when};
}

void nothing(Index /*depth*/, Tile /*tile*/) {}

bool is_marked(const Matrix& matrix) {
  const std::vector<long> entries = matrix.gather();
  for (Index i = 0; i < std::ssize(entries); ++i) {
    if (entries[i] != 1000 * (i % matrix.m) + i / matrix.m) return false;
  }
  return true;
}

Index nested_tasks(Context& context) {
  return sum_over_ranks(context, context.statistics().nested_tasks);
}

const furl::MatrixSpec column_of_tiles{.rows = 30, .columns = 10, .tile_rows = 10};

}  // namespace

TEST_CASE("a task splits to any depth, over views with ragged edges") {
  Context context(splitting(Splitting::always, GENERATE(1, 3)));
  const auto layout = GENERATE(furl::Layout::tile, furl::Layout::lapack);
  Matrix matrix(context, {.rows = 70, .columns = 37, .tile_rows = 33, .layout = layout});
  std::atomic<Index> deepest = 0;
  std::atomic<Index> copied = 0;
  std::vector<Tile> own;
  matrix.for_each_local([&](Index i, Index j) { own.push_back(matrix.tile(i, j)); });
  context.run(halves_graph(matrix, [&](Index depth, Tile tile) {
    if (depth == 4) deepest = 1;
    const auto holds = [&](Tile whole) {
      return tile.data >= whole.data && tile.data <= &whole(whole.rows - 1, whole.columns - 1);
    };
    if (std::ranges::none_of(own, holds)) ++copied;
  }));
  CHECK(is_marked(matrix));
  CHECK(sum_over_ranks(context, deepest) > 0);
  CHECK(copied == 0);
  CHECK(sum_over_ranks(context, context.statistics().tasks) == 6);
}

TEST_CASE("a task is split only if it is large and cores would idle") {
  const auto nested_with = [](const furl::Settings& settings, Index tiles, Index tile_rows) {
    Context context(settings);
    Matrix matrix(context, {.rows = tiles * tile_rows,
                            .columns = tile_rows,
                            .tile_rows = tile_rows,
                            .owner = [](Index /*i*/, Index /*j*/) { return 0; }});
    context.run(halves_graph(matrix, nothing));
    CHECK(is_marked(matrix));
    return nested_tasks(context);
  };
  CHECK(nested_with(splitting(Splitting::when_idle), 1, 8) == 4);
  CHECK(nested_with(splitting(Splitting::when_idle), 1, 4) == 0);
  CHECK(nested_with(splitting(Splitting::when_idle, 1), 1, 8) == 0);
  CHECK(nested_with(splitting(Splitting::never), 1, 8) == 0);
  CHECK(nested_with(splitting(Splitting::always), 100, 8) == 400);
  // Only the last few, when the queues have run low.
  const Index of_many = nested_with(splitting(Splitting::when_idle), 100, 8);
  CHECK(of_many >= 4);
  CHECK(of_many <= 12);
}

TEST_CASE("nested graphs run in turn, before the parent's successors") {
  Context context(splitting(Splitting::always));
  Matrix matrix(context, column_of_tiles);
  context.run(handover_graph(matrix, [](Nested& nested, Tile tile) {
    nested.run(affine_graph(nested.split(tile), 1, 3));
    nested.run(affine_graph(nested.split(Tile{tile.data, 0, 0, tile.ld}), 9, 9));
    nested.run(affine_graph(nested.split(tile, 3, 5), 5, 1));
  }));
  CHECK(matrix.gather() == std::vector<long>(300, 2L * (5 * 3 + 1)));
  CHECK(nested_tasks(context) == Index{3} * (9 + 8));
}

TEST_CASE("a graph that runs itself on a tile of the same size stops splitting") {
  Context context(splitting(Splitting::always));
  Matrix matrix(context, {.rows = 10, .columns = 10});
  std::function<void(Nested&, Tile)> again = [&](Nested& nested, Tile tile) {
    nested.run(handover_graph(nested.split(tile, tile.rows), again));
  };
  context.run(handover_graph(matrix, again));
  CHECK(nested_tasks(context) == 3);
}

TEST_CASE("a recursive body may do the work itself") {
  Context context(splitting(Splitting::always));
  Matrix matrix(context, column_of_tiles);
  context.run(handover_graph(matrix, [](Nested& /*nested*/, Tile tile) { tile(0, 0) = 21; }));
  CHECK(matrix.gather()[10] == 42);
}

TEST_CASE("a failure deep in a nested graph names the tasks and reaches every rank") {
  Context context(splitting(Splitting::always));
  Matrix matrix(context, {.rows = 16, .columns = 16, .tile_rows = 16});
  const auto fail = [](Index /*depth*/, Tile /*tile*/) { throw std::range_error("too deep"); };
  try {
    context.run(halves_graph(matrix, fail));
    FAIL("nothing was thrown");
  } catch (const furl::Error& error) {
    CHECK_THAT(error.what(), Catch::Matches("(.*halves.jdf:[0-9]+: mark.*failed){3}.*too deep"));
    if (context.rank() == 0) CHECK_THROWS_AS(std::rethrow_if_nested(error), std::range_error);
  }
  context.run(halves_graph(matrix, nothing));
  CHECK(is_marked(matrix));
}

TEST_CASE("a wrong nested graph is an error, not a hang") {
  Context context(splitting(Splitting::always));
  Matrix matrix(context, column_of_tiles);
  const auto run = [&](auto body) { context.run(handover_graph(matrix, body)); };
  CHECK_THROWS_WITH(run([&](Nested& nested, Tile) { nested.run(affine_graph(matrix, 1, 1)); }),
                    Contains("parent(") && Contains("A must come from split()"));
  CHECK_THROWS_WITH(
      run([](Nested& nested, Tile tile) { nested.run(affine_graph(nested.split(tile), 0, 1)); }),
      Contains("assumes factor > 0") && Contains("factor = 0"));
  CHECK_THROWS_WITH(
      run([](Nested& nested, Tile tile) { nested.run(affine_graph(nested.split(tile), 1, 1, 1)); }),
      Contains("parent(") && Contains("apply(1, "));
  CHECK_THROWS_WITH(run([](Nested& nested, Tile tile) { nested.split(tile, -1); }),
                    Contains("tile_rows must be at least 1"));
  CHECK_THROWS_WITH(run([](Nested& nested, Tile tile) { nested.split(tile); }),
                    Contains("splits a tile but runs no graph"));
  std::vector<long> elsewhere(4);
  CHECK_THROWS_WITH(run([&](Nested& nested, Tile) {
                      nested.split(Tile{elsewhere.data(), 4, 1, 4});
                    }),
                    Contains("takes one of the task's tiles"));
  CHECK_THROWS_WITH(run([](Nested& nested, Tile tile) {
                      nested.split(Tile{tile.data + 1, tile.rows, tile.columns, tile.ld});
                    }),
                    Contains("takes one of the task's tiles"));
}
