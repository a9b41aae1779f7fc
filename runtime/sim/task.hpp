// A simulated task, and the run of a graph that it belongs to.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/formulas.hpp"
#include "sched/job.hpp"
#include "sim/memories.hpp"
#include "trace/stream.hpp"

namespace furl::sim {

class Nest;
struct Run;

/// What a task takes in each place that can run it.
struct Durations {
  std::optional<double> on_core;
  std::optional<double> on_gpu;
  /// If it may be split among all the cores.
  struct Split {
    double seconds;
    double core_seconds;  ///< Of all its parts.
    double critical_seconds;
  };
  std::optional<Split> split;
  double flops = 0;

  [[nodiscard]] double shortest() const;
  /// The least that it costs the cores, if they can run it.
  [[nodiscard]] std::optional<double> core_seconds() const;
};

struct Task {
  Run& run;
  const core::TaskId id;
  int node = 0;
  Index missing = 0;
  std::vector<std::shared_ptr<Value>> values{};  ///< By data flow.

  // Once it is ready.
  Index priority = 0;
  Durations durations{};
  std::vector<Access> accesses{};  ///< Each value once.
  /// The longest way to it, with every task in its best place and data moving for free.
  double depth_seconds = 0;
  std::uint64_t cause = 0;
  std::unique_ptr<sched::Job> placing{};   ///< With the policy that chooses between GPUs and cores.
  std::unique_ptr<sched::Job> queueing{};  ///< With the cores' policy.
  std::shared_ptr<Nest> nest{};
  double nested_seconds = 0;  ///< The same longest way, through the parts that it was split into.

  [[nodiscard]] const detail::ClassInfo& info() const;
  [[nodiscard]] std::vector<detail::Extent> extents() const;
};

struct Run {
  struct Hash {
    std::size_t operator()(const core::TaskId& id) const;
  };

  const detail::Graph& graph;
  const Index priority;
  Task* const parent;  ///< Of a nested graph.

  Index tasks_left = 0;
  std::unordered_map<core::TaskId, Task, Hash> tasks{};  ///< From their first input to their end.
  /// The tiles that tasks have named, by collection and indices.
  std::map<std::pair<const void*, std::vector<Index>>, std::shared_ptr<Value>> elements{};
};

inline const detail::ClassInfo& Task::info() const {
  return run.graph.info->classes[id.task_class];
}

}  // namespace furl::sim
