// A derived value is made once for each rank and version, and goes with the last reader.
#include <array>
#include <atomic>
#include <stdexcept>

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
