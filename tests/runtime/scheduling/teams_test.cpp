// Parallel tasks: their groups, their barriers and their failures.
#include <atomic>
#include <stdexcept>

#include "core/core_groups.hpp"
#include "runtime/scheduling/support.hpp"
#include "together.jdf.hpp"

using furl::Team;
using furl::Tile;
using furl::core::best_group;
using furl::core::Group;
using furl::core::GroupOffer;
using furl::core::groups_around;

TEST_CASE("groups follow the topology, and halve what that leaves flat") {
  // Two sockets, of four cores and of two, and the first has two caches.
  const std::vector closeness{3, 1, 3, 0, 1};
  CHECK(groups_around(2, closeness) == std::vector<Group>{{0, 6}, {0, 4}, {2, 2}, {2, 1}});
  CHECK(groups_around(5, closeness) == std::vector<Group>{{0, 6}, {4, 2}, {5, 1}});
  CHECK(groups_around(0, std::vector(7, 1)) == std::vector<Group>{{0, 8}, {0, 4}, {0, 2}, {0, 1}});
  CHECK(groups_around(0, {}) == std::vector<Group>{{0, 1}});
}

TEST_CASE("a lone task gets a large group, and a crowd small ones") {
  std::vector<GroupOffer> offers{{4, 0, 4}, {2, 0, 6}, {1, 0, 10}};
  CHECK(best_group(offers, 4, 0) == 0);
  CHECK(best_group(offers, 4, 1) == 1);
  CHECK(best_group(offers, 4, 100) == 2);
  offers[0].wait_seconds = 3;
  CHECK(best_group(offers, 4, 0) == 1);
}

TEST_CASE("overlapping groups all run, each member once and in step", "[ranks]") {
  const Scratch scratch;
  Context context({.threads = 5, .scheduler = GENERATE("steal", "dmda")});
  constexpr Index tasks = 300;
  furl::Vector<long> values(context, tasks * 5, 5);
  std::atomic<Index> wrong = 0;
  const auto wanted = [](Index k) { return static_cast<double>(1 + k * 7 % 5); };
  context.run(together_graph(values, wanted, [&](Index k, Team& team, Tile<long> tile) {
    if (team.size() < wanted(k)) ++wrong;
    for (long round = 1; round <= 3; ++round) {
      ++tile[team.rank()];
      team.barrier();
      if (std::count(tile.data, tile.data + 5, round) != team.size()) ++wrong;
      team.barrier();
    }
  }));
  CHECK(wrong == 0);
  CHECK(sum_over_ranks(context, context.statistics().tasks) == tasks);
}

TEST_CASE("the group's size is learnt from the times") {
  const Scratch scratch;
  Context context({.threads = 4});
  furl::Vector<long> value(context, 1);
  const int fastest = GENERATE(1, 2, 4);
  std::vector<int> sizes;
  for (int run = 0; run < 16; ++run) {
    context.run(together_graph(
        value, [](Index) { return -1; },
        [&](Index, Team& team, Tile<long>) {
          if (team.rank() != 0) return;
          sizes.push_back(team.size());
          if (team.size() != fastest) std::this_thread::sleep_for(40ms);
        }));
  }
  for (const int size : {1, 2, 4}) CHECK(std::ranges::count(sizes, size) > 0);
  CHECK(sizes.back() == fastest);
}

TEST_CASE("a trace has every member of the last task") {
  const Scratch scratch;
  {
    Context context({.threads = 3, .trace = scratch / "run.json"});
    furl::Vector<long> value(context, 1);
    context.run(together_graph(
        value, [](Index) { return 3; },
        [](Index, Team& team, Tile<long>) {
          if (team.rank() == 0) std::this_thread::sleep_for(2ms);
        }));
  }
  const std::string text = text_of(scratch / "run.json");
  CHECK(text.find("\"member\"") < text.rfind("\"member\""));
}

TEST_CASE("a member that throws or misses a barrier is an error, not a hang", "[ranks]") {
  const Scratch scratch;
  Context context({.threads = 3});
  furl::Vector<long> values(context, 4);
  const bool throws = GENERATE(false, true);
  const auto all = [](Index) { return 3; };
  const auto quits = [&](Index, Team& team, Tile<long>) {
    if (team.rank() != 1) return team.barrier();
    if (throws) throw std::runtime_error("no luck");
  };
  CHECK_THROWS_WITH(context.run(together_graph(values, all, quits)),
                    Contains(throws ? "no luck" : "left the body while others were at a barrier"));
  context.run(together_graph(values, all, [](Index, Team& team, Tile<long>) { team.barrier(); }));
}
