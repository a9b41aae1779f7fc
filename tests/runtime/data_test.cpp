// A task sees the value that its producer made, and collections end up with the final one.
#include <map>
#include <numeric>

#include "elements.jdf.hpp"
#include "generic.jdf.hpp"
#include "in_place.jdf.hpp"
#include "lingering.jdf.hpp"
#include "relay.jdf.hpp"
#include "runtime/support.hpp"
#include "sharing.jdf.hpp"

using Longs = std::vector<long>;

TEST_CASE("a writer does not disturb the readers of the same value") {
  Context context({.threads = GENERATE(1, 3)});
  const Index size = GENERATE(1, 1000);
  const Index writer_place = GENERATE(0, 1);
  const bool source_stores = GENERATE(false, true);
  const bool writer_stores = GENERATE(false, true);
  furl::Vector<long> values(context, 2 * size, size);
  furl::Vector<long> seen(context, 4);
  values.fill([](Index /*entry*/) { return 1; });
  context.run(sharing_graph(values, seen, writer_place, source_stores, writer_stores));

  CHECK(seen.gather() == Longs{11, 11, 11, 11});
  const Longs result = values.gather();
  // With no write-back, the element follows the value as long as that stays on its rank.
  const bool follows = !source_stores && seen.rank_of(writer_place) == 0;
  const long expected = writer_stores || follows ? 111 : 11;
  CHECK(result[0] == expected);
  CHECK(result[size] == expected);
}

TEST_CASE("an element's value does not depend on when the readers of an old one run") {
  Context context({.threads = GENERATE(1, 3)});
  furl::Vector<long> values(context, 2, 1, [](Index /*tile*/) { return 0; });
  context.run(lingering_graph(values, GENERATE(3, 1, -1, -3)));
  CHECK(values.gather() == Longs{10, 111});
}

TEST_CASE("a sole holder writes in place") {
  Context context;
  furl::Vector<long> values(context, 1);
  context.run(relay_graph(values, 1000, ignore));
  CHECK(values.gather()[0] == 499'500);
  CHECK(context.statistics().hidden_copies == 0);
}

TEST_CASE("in_place writers share a tile") {
  Context context;
  furl::Vector<long> values(context, 2, 2);
  context.run(in_place_graph(values));
  CHECK(values.gather() == Longs{1, 2});
  CHECK(context.statistics().hidden_copies == 0);
}

TEST_CASE("swaps, aliases and write-backs to other ranks give the values written") {
  Context context;
  furl::TiledMatrix<long> matrix(
      context, {.rows = 4, .columns = 4, .tile_rows = 2, .tile_columns = 1, .grid{.columns = 1}});
  matrix.fill([](Index row, Index column) { return 10 * column + row + 1; });
  context.run(elements_graph(matrix));
  CHECK(matrix.gather() ==
        Longs{11, 12, -31, -32, 1, 2, -31, -32, 22, 21, -31, -32, 31, 32, -31, -32});
}

TEMPLATE_TEST_CASE("a collection may keep tiles of any size where the user likes", "", int,
                   double) {
  using Nodes = furl::Collection<TestType, 3>;
  Context context;
  std::map<typename Nodes::Key, std::vector<TestType>> store;
  Nodes nodes(
      context,
      [&](const auto& key) { return static_cast<int>((key[0] + key[1]) % context.ranks()); },
      [&](const auto& key) {
        auto& entries = store[key] = std::vector<TestType>(key[0], 3);
        return furl::Tile<TestType>{entries.data(), key[0], 1, key[0] + 1};
      });
  context.run(testing::DoubleNodes(&nodes, 3));
  Index sum = 0;
  for (const auto& [key, entries] : store)
    sum += static_cast<Index>(std::reduce(entries.begin(), entries.end()));
  CHECK(sum_over_ranks(context, sum) == Index{6} * (2 * 1 + 4 * 2 + 8 * 3));
}

TEST_CASE("a matrix in the user's memory follows ScaLAPACK's layout") {
  Context context;
  const furl::MatrixSpec spec{.rows = 11,
                              .columns = 3,
                              .tile_rows = 2,
                              .grid{.columns = 1},
                              .layout = furl::Layout::lapack};
  const Index ld = 13;
  Longs memory(3 * ld, -1);
  furl::TiledMatrix<long> matrix(context, spec, memory, ld);
  matrix.fill([](Index row, Index column) { return 100 * column + row; });
  for (Index local = 0; local < ld; ++local) {
    const Index row = (local / 2 * context.ranks() + context.rank()) * 2 + local % 2;
    CHECK(memory[local + 2 * ld] == (row < 11 ? 200 + row : -1));
  }
}

TEST_CASE("a vector may live in the user's memory") {
  Context context;
  Longs memory(3);
  furl::Vector<long> vector(context, 3, 2, memory, [](Index /*tile*/) { return 0; });
  vector.fill([](Index entry) { return entry + 1; });
  CHECK(memory == (context.rank() == 0 ? Longs{1, 2, 3} : Longs{0, 0, 0}));
}

TEST_CASE("offsets beyond 32 bits reach the right entry") {
  Context context;
  const Index order = 46'341;  // Its square exceeds 2^31.
  const auto layout = GENERATE(furl::Layout::tile, furl::Layout::lapack);
  furl::TiledMatrix<char> matrix(
      context, {.rows = order, .columns = order, .tile_rows = 1000, .grid{1, 1}, .layout = layout});
  if (context.rank() != 0) return;
  const furl::Tile<char> last = matrix.tile(46, 46);
  last(340, 340) = 1;
  CHECK(&last(340, 340) - matrix.tile(0, 0).data == order * order - 1);
}

TEST_CASE("a wrong collection is refused on every rank") {
  using Matrix = furl::TiledMatrix<double>;
  Context context;
  CHECK_THROWS_WITH(Matrix(context, {.rows = -1}), Contains("rows must be at least 0, not -1"));
  CHECK_THROWS_WITH(Matrix(context, {.tile_rows = 0}), Contains("tile_rows must be at least 1"));
  CHECK_THROWS_WITH(Matrix(context, {.grid{40, 40}}), Contains("40 x 40 needs more than"));
  CHECK_THROWS_WITH(
      Matrix(context, {.rows = 1, .columns = 1, .owner = [](Index, Index) { return 99; }}),
      Contains("to rank 99"));
  std::vector<double> memory(3);
  CHECK_THROWS_WITH(Matrix(context, {.rows = 2, .columns = 2}, memory),
                    Contains("take 4 entries, but the memory given has 3"));
  const Index huge = GENERATE(Index{10'000'000}, std::numeric_limits<Index>::max());
  CHECK_THROWS_WITH(Matrix(context, {.rows = huge, .columns = huge}), Contains("does not fit"));
}
