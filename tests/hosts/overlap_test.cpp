// For two hosts with a slow wire. They are one machine, and so have one clock.
#include <fmt/core.h>

#include <vector>

#include "overlap.jdf.hpp"
#include "runtime/support.hpp"

namespace {

constexpr Index tiles = 60;
constexpr Index work_nanoseconds = 20'000'000;
constexpr Index delay_nanoseconds = 10'000'000;

Index now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

TEST_CASE("tiles cross a slow wire while the only workers are busy") {
  Context context({.threads = 1});
  REQUIRE(context.ranks() == 2);
  furl::Vector<long> places(context, 2);
  std::vector<Index> made(tiles);
  std::vector<Index> used(tiles);
  const auto work = [](Index& time) {
    std::this_thread::sleep_for(std::chrono::nanoseconds(work_nanoseconds));
    time = now();
  };
  context.run(overlap_graph(
      places, tiles, [&](Index k) { work(made.at(k)); }, [&](Index k) { work(used.at(k)); }));
  for (auto* const times : {&made, &used}) context.all_reduce(*times, furl::Reduction::sum);

  // An offer, its answer and the tile each cross the wire. A worker that waited for even one
  // crossing would never make a tile in less than its work and that delay.
  Index overlapped = 0;
  for (Index k = 0; k + 1 < tiles; ++k) {
    CHECK(used[k] - made[k] > 3 * delay_nanoseconds + work_nanoseconds);
    const bool has_not_waited = made[k + 1] - made[k] < work_nanoseconds + delay_nanoseconds;
    if (has_not_waited && used[k] < made.back()) ++overlapped;
  }
  CHECK(overlapped > tiles / 4);
  fmt::print("{} tiles of 20 ms at each end took {} ms\n", tiles,
             (used.back() - made.front()) / 1'000'000);
}

}  // namespace
