// Questions about a graph, answered from its formulas alone. Slow, and good on any rank.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include <furl/detail/scan.hpp>
#include <furl/detail/task.hpp>

namespace furl::core {

struct TaskId {
  int task_class = 0;
  std::vector<Index> key;

  auto operator<=>(const TaskId&) const = default;
};

using Edge = detail::Inspector::Edge;
using EdgeVisitor = std::function<void(const Edge&, std::span<const Index> peer_key)>;
using TaskVisitor = std::function<void(int owner, std::span<const Index> key)>;

void for_each_task(const detail::Graph& graph, int task_class, const TaskVisitor& visit);
bool exists(const detail::Graph& graph, const TaskId& task);
void for_each_input(const detail::Graph& graph, const TaskId& task, const EdgeVisitor& visit);
void for_each_output(const detail::Graph& graph, const TaskId& task, const EdgeVisitor& visit);
Index count_inputs(const detail::TaskClass& type, const Index* key);

}  // namespace furl::core
