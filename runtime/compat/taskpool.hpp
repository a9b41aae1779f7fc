// Our side of a parsec_taskpool_t.
#pragma once

#include <memory>

#include "compat/run.hpp"

namespace furl::compat {

struct TaskpoolState {
  const furl_parsec_graph* graph = nullptr;  ///< Null if it is composed.
  std::vector<parsec_taskpool_t*> parts;     ///< Borrowed, as in PaRSEC.
  std::unique_ptr<Run> run;
  bool was_added = false;
};

inline TaskpoolState& state_of(const parsec_taskpool_t& taskpool) {
  return *static_cast<TaskpoolState*>(taskpool.furl_state);
}

/// Both are collective. Of a composed taskpool, start() starts the first part and finish() runs the
/// others.
void start(parsec_taskpool_t& taskpool, Context& context);
void finish(parsec_taskpool_t& taskpool, Context& context);

}  // namespace furl::compat
