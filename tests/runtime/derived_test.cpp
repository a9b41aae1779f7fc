// A derived value is made once for each rank and version, and goes with the last reader.
#include <array>
#include <atomic>
#include <latch>
#include <stdexcept>

#include "beside.jdf.hpp"
#include "deriving.jdf.hpp"
#include "runtime/support.hpp"

namespace {

constexpr Index readers = 12;
// What deriving.jdf shows in its three rounds, and before and after its write in place.
constexpr std::array<long, 5> versions{1, 11, 111, 11, 111};

struct Doubled {
  long value;
  std::shared_ptr<int> token;  // Its count tells how many are alive.
};

}  // namespace

TEST_CASE("the readers of a version share what they derive from it", "[derived]") {
  Context context({.threads = GENERATE(1, 3)});
  furl::Vector<long> values(context, context.ranks());
  const auto token = std::make_shared<int>();
  std::array<std::atomic<int>, versions.size()> made{};
  std::atomic<int> wrong = 0;
  const auto look = [&](int round, furl::Tile<const long> tile) {
    const auto doubled = furl::derived(tile, 0, [&] {
      ++made[round];
      return Doubled{2 * *tile, token};
    });
    const auto negated = furl::derived(tile, 1, [&] { return Doubled{-2 * *tile, token}; });
    const auto of_another_type = furl::derived(tile, 0, [&] { return *tile; });
    const long expected = versions[round];
    if (doubled->value != 2 * expected || negated->value != -2 * expected) ++wrong;
    if (*of_another_type != expected || furl::has_other_readers(tile) != (round < 3)) ++wrong;
  };
  // The second run would find what the first had left on the collection's element.
  for (int run = 1; run <= 2; ++run) {
    context.run(deriving_graph(values, readers, look));
    CHECK(wrong == 0);
    CHECK(made[0] == run);
    CHECK(made[1] == (context.rank() == 0 ? run : 0));
    CHECK(made[2] == made[1]);
    CHECK(token.use_count() == 1);
  }
  if (context.ranks() == 1) CHECK(context.statistics().hidden_copies == 0);
}

TEST_CASE("what was derived beside a writer in place does not outlast it", "[derived]") {
  Context context({.threads = 2});
  furl::TiledMatrix<double> matrix(context, {.rows = 2, .columns = 2, .tile_rows = 2});
  std::latch writer_began(1);
  std::latch reader_ended(1);
  double seen_after = 0;
  const auto read = [&](bool is_after, furl::Tile<const double> tile) {
    if (!is_after) writer_began.wait();
    const double corner = *furl::derived(tile, 0, [&] { return tile(0, 1); });
    if (is_after) seen_after = corner;
    if (!is_after) reader_ended.count_down();
  };
  const auto write = [&](furl::Tile<double> tile) {
    writer_began.count_down();
    reader_ended.wait();
    tile(0, 1) = 42;
  };
  context.run(beside_graph(matrix, read, write));
  CHECK(seen_after == (context.rank() == 0 ? 42 : 0));
}

TEST_CASE("nothing is shared for a part of a tile, or outside a task", "[derived]") {
  Context context;
  furl::Vector<long> values(context, 2, 2);
  std::atomic<Index> calls = 0;
  std::atomic<Index> made = 0;
  const auto look = [&](int /*round*/, furl::Tile<const long> tile) {
    ++calls;
    furl::derived(furl::Tile<const long>{tile.data, 1, 1, 1}, 0, [&] { return ++made; });
  };
  context.run(deriving_graph(values, readers, look));
  const long entry = 0;
  look(0, {&entry, 1, 1, 1});
  CHECK(made == calls);
  CHECK_FALSE(furl::has_other_readers<long>({&entry, 1, 1, 1}));
}

TEST_CASE("an error while deriving fails the graph, and leaves nothing behind", "[derived]") {
  Context context({.threads = 3});
  furl::Vector<long> values(context, 1);
  const auto token = std::make_shared<int>();
  const auto look = [&](int /*round*/, furl::Tile<const long> tile) {
    furl::derived(tile, 0, [&] { return Doubled{*tile, token}; });
    furl::derived(tile, 1, []() -> long { throw std::runtime_error("no luck"); });
  };
  CHECK_THROWS_WITH(context.run(deriving_graph(values, readers, look)), Contains("no luck"));
  CHECK(token.use_count() == 1);
}
