// Binds other runtimes' threads as Furl binds its workers. Left alone, two threads can share a core
// for all of a short run.
#pragma once

#include <sched.h>

#include <vector>

#include <furl/context.hpp>

namespace furl::bench {

/// The processors of each worker that Furl would have.
inline std::vector<cpu_set_t> places_of_workers(Settings settings = {}) {
  settings.gpus = 0;
  std::vector<cpu_set_t> places;
  for (const std::vector<int>& processors : Context(settings).worker_processors()) {
    cpu_set_t& place = places.emplace_back();
    CPU_ZERO(&place);
    for (const int processor : processors) CPU_SET(processor, &place);
  }
  return places;
}

/// A thread that cannot be bound runs anywhere, as Furl's workers then do.
inline void bind_this_thread(const cpu_set_t& place) {
  sched_setaffinity(0, sizeof(place), &place);
}

}  // namespace furl::bench
