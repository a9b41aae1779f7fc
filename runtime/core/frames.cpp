#include "core/frames.hpp"

#include <algorithm>

#include "core/engine.hpp"
#include "core/gathering.hpp"
#include "core/pool.hpp"

namespace furl::core {
namespace {

Index edges_arrived(detail::Task& task, int flow) {
  const detail::ClassInfo& type = *task.type->info;
  if (flow >= type.data_flows) return task.signals(type.parameters)[flow];
  const detail::Handle& slot = task.slots()[flow];
  if (!slot) return 0;
  return type.flows[flow].reduces ? Gathering::in(*slot).arrived() : 1;
}

}  // namespace

std::vector<WaitingTask> waiting_tasks(Pool& pool, std::size_t most) {
  std::vector<WaitingTask> found;
  pool.engine.table().sweep(pool, [&](detail::Task& task) {
    if (found.size() == most) return false;
    const detail::ClassInfo& type = *task.type->info;
    WaitingTask& waiting = found.emplace_back();
    waiting.task = {static_cast<int>(task.type - pool.classes.data()),
                    {task.key(), task.key() + type.parameters}};
    for (int flow = 0; flow < std::ssize(type.flows); ++flow) {
      waiting.arrived.push_back(edges_arrived(task, flow));
    }
    return false;
  });
  std::ranges::sort(found, {}, &WaitingTask::task);
  return found;
}

std::optional<Input> missing_input(const detail::Graph& graph, WaitingTask waiting) {
  std::optional<Input> missing;
  for_each_input(graph, waiting.task, [&](const Edge& edge, std::span<const Index> key) {
    if (missing || waiting.arrived[edge.flow]-- > 0) return;
    missing = {edge, {edge.peer_class, {key.begin(), key.end()}}};
  });
  return missing;
}

}  // namespace furl::core
