// A fork-join body's OpenMP regions and BLAS calls get its team's cores, and nothing else does.
#include <cblas.h>
#include <sched.h>

#include <atomic>

#include "forked.jdf.hpp"
#include "runtime/support.hpp"

namespace {

int processors_allowed() {
  cpu_set_t set;
  sched_getaffinity(0, sizeof(set), &set);
  return CPU_COUNT(&set);
}

}  // namespace

TEST_CASE("a fork-join body runs once, with threads for its team") {
  Context context;
  furl::Vector<long> place(context, 1);
  const int cores = GENERATE_REF(1, context.threads());
  const auto own_processors = static_cast<int>(context.worker_processors().front().size());
  std::atomic<int> bodies = 0;
  std::atomic<int> threads = 0;
  std::atomic<int> wrong = 0;
  context.run(forked_graph(place, cores, [&](furl::Team* team) {
    if (openblas_get_num_threads() != (team != nullptr ? cores : 1)) ++wrong;
    if (team == nullptr) {
      if (processors_allowed() != own_processors) ++wrong;
      return;
    }
    ++bodies;
    if (team->size() != cores || team->rank() != 0) ++wrong;
#pragma omp parallel
    {
      ++threads;
      if (processors_allowed() < cores) ++wrong;
    }
  }));
  CHECK(bodies == 4);
  CHECK(threads == 4 * cores);
  CHECK(wrong == 0);
}

TEST_CASE("a fork-join body has no barrier") {
  Context context;
  furl::Vector<long> place(context, 1);
  CHECK_THROWS_WITH(context.run(forked_graph(place, 2, [](furl::Team* team) { team->barrier(); })),
                    Contains("forked(0)") && Contains("needs 'parallel = spmd'"));
}
