// A parallel loop for filling and checking matrices of many gigabytes.
#pragma once

#include <algorithm>
#include <thread>
#include <vector>

#include <furl/tile.hpp>

namespace furl::gpu_bench {

inline int loop_threads() {
  return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

/// Calls `body(i, thread)`, which must not throw, for each i below `count`. Not OpenMP, whose
/// threads would go on spinning into the run that is timed.
template <typename F>
void parallel_for(Index count, F body) {
  const int stride = loop_threads();
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < stride; ++thread) {
    threads.emplace_back([&, thread] {
      for (Index i = thread; i < count; i += stride) body(i, thread);
    });
  }
}

}  // namespace furl::gpu_bench
