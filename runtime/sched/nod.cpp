#include "sched/nod.hpp"

#include <algorithm>
#include <vector>

namespace furl::sched {
namespace {

constexpr std::size_t wide = 32;
constexpr std::size_t most_remembered = 1 << 16;

std::size_t hash_of(std::size_t seed, core::TaskView task) {
  const auto mix = [&](Index value) {
    seed = (seed ^ seed >> 29 ^ static_cast<std::size_t>(value)) * 0x9e3779b97f4a7c15U + 1;
  };
  mix(task.task_class);
  for (const Index value : task.key) mix(value);
  return seed;
}

// Two tasks may have several edges between them.
template <typename T>
void keep_distinct(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

std::size_t count_predecessors(const detail::Graph& graph, core::TaskView task,
                               const OutDegrees::Counts& counts) {
  std::vector<std::size_t> found;
  core::for_each_input(graph, task, [&](const core::Edge& edge, std::span<const Index> key) {
    if (counts(edge.peer_class)) found.push_back(hash_of(0, {edge.peer_class, key}));
  });
  keep_distinct(found);
  return found.size();
}

}  // namespace

double OutDegrees::of(const detail::Graph& graph, core::TaskView task, int architecture,
                      const Counts& counts) {
  std::vector<core::TaskId> successors;
  core::for_each_output(graph, task, [&](const core::Edge& edge, std::span<const Index> key) {
    if (!counts(edge.peer_class) || !core::exists(graph, {edge.peer_class, key})) return;
    successors.push_back({edge.peer_class, {key.begin(), key.end()}});
  });
  keep_distinct(successors);
  if (gathers_.size() > most_remembered) gathers_.clear();
  const std::size_t seed = reinterpret_cast<std::size_t>(graph.object.get()) + architecture;
  double sum = 0;
  for (const core::TaskId& successor : successors) {
    const std::size_t name = hash_of(seed, successor);
    const auto known = gathers_.find(name);
    const std::size_t predecessors =
        known != gathers_.end() ? known->second : count_predecessors(graph, successor, counts);
    if (predecessors >= wide) gathers_[name] = predecessors;
    sum += 1.0 / static_cast<double>(std::max<std::size_t>(predecessors, 1));
  }
  return sum;
}

}  // namespace furl::sched
