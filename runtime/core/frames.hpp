// A look at the tasks that have some of their inputs. It may be taken while the pool runs.
#pragma once

#include <optional>
#include <vector>

#include "core/formulas.hpp"

namespace furl::core {

class Pool;

struct Input {
  Edge edge;
  TaskId producer;
};

struct WaitingTask {
  TaskId task;
  std::vector<Index> arrived;  ///< By flow.
};

/// At most `most` of them, in the order of their names.
std::vector<WaitingTask> waiting_tasks(Pool& pool, std::size_t most);

/// Of a flow with several inputs only the number is known, so it may be another of those.
std::optional<Input> missing_input(const detail::Graph& graph, WaitingTask waiting);

}  // namespace furl::core
