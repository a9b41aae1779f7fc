// The parts of the GPU engine that need no GPU.
#include <array>
#include <vector>

#include "device/arena.hpp"
#include "runtime/support.hpp"
#include "sched/choice.hpp"

using furl::device::Arena;
using furl::sched::Candidate;
using furl::sched::choose;

TEST_CASE("tasks go to a K40, a C2070 and the cores as in the paper's example") {
  std::array<Candidate, 3> places{{{.rate = 1200}, {.rate = 300}, {.rate = 19}}};
  std::vector<std::size_t> chosen;
  while (places[2].tasks == 0) ++places[chosen.emplace_back(choose(places))].tasks;
  CHECK(std::vector(chosen.begin(), chosen.begin() + 6) ==
        std::vector<std::size_t>{0, 0, 0, 1, 0, 0});
  CHECK(chosen.size() - 1 == 78);
}

TEST_CASE("a GPU that has an input wins unless it is a fifth more loaded") {
  const auto winner = [](Index tasks) {
    return choose(std::array<Candidate, 2>{{{.tasks = 9}, {.tasks = tasks, .has_input = true}}});
  };
  CHECK(winner(10) == 1);
  CHECK(winner(12) == 0);
}

TEST_CASE("an arena gives the best fit, and merges what comes back") {
  alignas(256) std::array<std::byte, 1536> memory{};
  Arena arena;
  arena.add(memory.data(), memory.size());
  std::byte* const large = arena.take(513);
  std::byte* const between = arena.take(0);
  std::byte* const small = arena.take(256);
  CHECK(between == large + 768);
  CHECK(arena.take(257) == nullptr);
  std::byte* const last = arena.take(1);
  arena.give_back(large, 513);
  arena.give_back(small, 256);
  CHECK(arena.take(1024) == nullptr);
  CHECK(arena.take(200) == small);
  for (std::byte* const block : {last, between, small}) arena.give_back(block, 1);
  CHECK(arena.take(1536) == memory.data());
}

TEST_CASE("the settings of GPUs and splitting are checked") {
  CHECK_THROWS_WITH(Context({.gpus = -1}),
                    Contains("Settings::gpus must be a whole number from 0"));
  CHECK_THROWS_WITH(Context({.gpus = 64}), Contains("64 GPUs were asked for, but rank 0 finds"));
  CHECK_THROWS_WITH(Context({.gpu_streams = 0}), Contains("from 1 to 64"));
  setenv("FURL_SPLITTING", "often", 1);
  CHECK_THROWS_WITH(Context(), Contains("is when_idle, always or never, not 'often'"));
  unsetenv("FURL_SPLITTING");
}
