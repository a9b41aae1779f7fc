// The normalised out-degree of a task, from its graph's formulas.
#pragma once

#include <cstddef>
#include <functional>
#include <unordered_map>

#include "core/formulas.hpp"

namespace furl::sched {

class OutDegrees {
 public:
  using Counts = std::function<bool(int task_class)>;

  /// The sum over the task's successors of one over their predecessors, among the classes that
  /// count for that architecture.
  double of(const detail::Graph& graph, core::TaskView task, int architecture,
            const Counts& counts);

 private:
  /// The predecessors of wide gathers, each of which would otherwise count them all again. They are
  /// known by a hash, whose rare slip only misleads a policy.
  std::unordered_map<std::size_t, std::size_t> gathers_;
};

}  // namespace furl::sched
