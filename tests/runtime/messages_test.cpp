// Data of any size and amount crosses ranks, in bounded memory.
#include <algorithm>
#include <atomic>
#include <cstring>

#include "hoard.jdf.hpp"
#include "pipeline.jdf.hpp"
#include "relay.jdf.hpp"
#include "runtime/support.hpp"
#include "spread.jdf.hpp"

namespace {

constexpr Index mebibyte = 1 << 20;

char letter(Index task) { return static_cast<char>('a' + task % 26); }

// Sends tiles of `size(k)` bytes, and checks that each arrives whole.
struct Pipeline {
  Index tiles;
  std::function<Index(Index)> size;
  bool all_to_all = false;
  bool in_order = false;
  std::chrono::microseconds time_to_consume{};

  void run(Context& context) const {
    furl::Vector<long> places(context, context.ranks());
    std::atomic<Index> whole = 0;
    const auto produce = [&](Index k, furl::NewTile<char>& tile) {
      tile.resize(size(k));
      std::memset(tile.data, letter(k), tile.rows);
    };
    const auto consume = [&](Index k, furl::Tile<const char> tile) {
      const bool is_even =
          tile.rows == 0 ||
          (tile[0] == letter(k) && std::memcmp(tile.data, tile.data + 1, tile.rows - 1) == 0);
      if (tile && tile.rows == size(k) && is_even) ++whole;
      std::this_thread::sleep_for(time_to_consume);
    };
    pipeline_graph graph(places, tiles, produce, consume);
    graph.all_to_all = all_to_all;
    graph.in_order = in_order;
    context.run(graph);
    CHECK(sum_over_ranks(context, whole) == tiles);
  }
};

auto always(Index size) {
  return [size](Index /*task*/) { return size; };
}

}  // namespace

TEST_CASE("the producer picks each size, from 0 bytes to 8 MB") {
  Context context;
  const std::array<Index, 9> sizes{0, 1, 7, 2048, 2049, 4097, 65'537, mebibyte, 8 * mebibyte};
  Pipeline{.tiles = 27, .size = [&](Index k) { return sizes.at(k % 9); }, .all_to_all = true}.run(
      context);
}

TEST_CASE("messages wait for a rank that starts a second late") {
  Context context;
  furl::Vector<long> values(context, Index{1000} * context.ranks(), 1000);
  if (context.rank() != 0) std::this_thread::sleep_for(1s);
  context.run(relay_graph(values, 20, ignore));
  CHECK(values.gather()[0] == 190);
}

TEST_CASE("a graph that needs more than the budget still ends") {
  Context context({.message_bytes = 20'000});
  furl::Vector<long> values(context, context.ranks());
  context.run(hoard_graph(values, 300, GENERATE(10, 1000)));
  CHECK(values.gather().back() == 300L * 299);
}

// Each of these needs a process of its own, since the peak of memory never falls.

TEST_CASE("10,000 tiles go all-to-all with a send window of 2", "[.all-to-all]") {
  Context context({.send_window = 2, .message_bytes = 8 * mebibyte});
  const Index before = peak_memory_bytes();
  Pipeline{.tiles = 10'000, .size = always(200'000), .all_to_all = true}.run(context);  // 2 GB
  CHECK(peak_memory_bytes() - before < 80 * mebibyte);
}

TEST_CASE("a slow consumer holds its producer back", "[.slow-consumer]") {
  Context context({.message_bytes = 4 * mebibyte});
  const Index before = peak_memory_bytes();
  const bool in_order = GENERATE(false, true);
  // Filling a tile takes about 10 microseconds.
  Pipeline{.tiles = 1500, .size = always(200'000), .in_order = in_order, .time_to_consume = 1ms}
      .run(context);
  Pipeline{.tiles = 25'000, .size = always(2000), .in_order = in_order, .time_to_consume = 20us}
      .run(context);
  CHECK(peak_memory_bytes() - before < 30 * mebibyte);
}

TEST_CASE("a slow leaf of a broadcast tree holds the root back", "[.slow-leaf]") {
  Context context({.message_bytes = 2 * mebibyte});
  furl::Vector<long> places(context, context.ranks());
  const Index before = peak_memory_bytes();
  context.run(spread_graph(places, 50'000));  // 100 MB
  CHECK(peak_memory_bytes() - before < 30 * mebibyte);
}

TEST_CASE("one tile of 3 GB crosses ranks", "[.huge-tile]") {
  Context context;
  Pipeline{.tiles = 1, .size = always(3'000'000'000)}.run(context);
}
