// Where workers run, and what they do to the BLAS's threads.
#include <cblas.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/placement.hpp"
#include "each.jdf.hpp"
#include "runtime/support.hpp"

namespace {

std::vector<int> processors_of_this_thread() {
  cpu_set_t mask;
  sched_getaffinity(0, sizeof(mask), &mask);
  std::vector<int> processors;
  for (int id = 0; id < CPU_SETSIZE; ++id) {
    if (CPU_ISSET(id, &mask)) processors.push_back(id);
  }
  return processors;
}

// For each processor, how many of the sets of all ranks hold it.
std::vector<Index> count_users(Context& context, const std::vector<std::vector<int>>& sets) {
  std::vector<Index> users(CPU_SETSIZE);
  for (const auto& set : sets) {
    for (const int id : set) ++users[id];
  }
  context.all_reduce(users, furl::Reduction::sum);
  return users;
}

}  // namespace

TEST_CASE("workers stay in the mask, and overlap only if they must", "[cores]") {
  const std::vector<int> mask = processors_of_this_thread();
  Context context;
  const auto workers = context.worker_processors();
  for (const auto& processors : workers) CHECK(std::ranges::includes(mask, processors));
  CHECK(processors_of_this_thread() == mask);

  furl::Vector<long> places(context, context.ranks());
  std::atomic<Index> misplaced = 0;
  context.run(each_graph(places, 1000, [&](Index /*task*/) {
    if (std::ranges::count(workers, processors_of_this_thread()) == 0) ++misplaced;
  }));
  CHECK(misplaced == 0);

  const auto allowed = CPU_SETSIZE - std::ranges::count(count_users(context, {mask}), 0);
  const Index most_workers = std::ranges::max(count_users(context, workers));
  // Twice, in case the processors are the two threads of each core.
  if (allowed >= 2L * context.ranks() || (allowed >= context.ranks() && workers[0].size() == 1)) {
    CHECK(most_workers == 1);
  }
}

TEST_CASE("shared cores are divided evenly and in runs") {
  using Shares = std::vector<std::vector<int>>;
  using furl::core::divide_cores;
  CHECK(divide_cores({{0, 1, 2, 3, 4}, {0, 1, 2, 3, 4}}) == Shares{{0, 1, 2}, {3, 4}});
  CHECK(divide_cores({{0, 1}, {2, 3}, {0, 1}, {2, 3}}) == Shares{{0}, {2}, {1}, {3}});
  CHECK(divide_cores({{0, 1}, {0}}) == Shares{{1}, {0}});
  CHECK(divide_cores({{0, 1}, {0, 1}, {0, 1}}) == Shares{{0, 1}, {0, 1}, {0, 1}});
}

TEST_CASE("a threaded BLAS has one thread in bodies, and gets its setting back") {
  openblas_set_num_threads(2);
  Context context;
  furl::Vector<long> places(context, context.ranks());
  std::atomic<int> inside = 0;
  context.run(each_graph(places, 10, [&](Index /*task*/) { inside = openblas_get_num_threads(); }));
  CHECK(inside == 1);
  CHECK(openblas_get_num_threads() == 2);
}
