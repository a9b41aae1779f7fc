// Questions about a graph, answered from its formulas alone. Slow, and good on any rank.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <furl/detail/scan.hpp>
#include <furl/detail/task.hpp>

namespace furl::core {

/// A task, whose key is borrowed.
struct TaskView {
  int task_class = 0;
  std::span<const Index> key;
};

struct TaskId {
  int task_class = 0;
  std::vector<Index> key;

  operator TaskView() const { return {task_class, key}; }
  auto operator<=>(const TaskId&) const = default;
};

using Question = detail::Inspector::Question;
using Region = detail::Inspector::Region;
using Edge = detail::Inspector::Edge;
using Use = detail::Inspector::Use;
using EdgeVisitor = std::function<void(const Edge&, std::span<const Index> peer_key)>;
using TaskVisitor = std::function<void(int owner, std::span<const Index> key)>;

/// What to do with each of detail::Inspector's answers. Any may be left empty.
struct Visitors {
  TaskVisitor task{};
  std::function<void(int flow, Region, bool is_untyped)> flow{};
  EdgeVisitor edge{};
  std::function<void(const Use&)> element{};
  std::function<void(int flow, bool is_new, const detail::Extent&)> made{};
  bool wants_sizes = false;
};

/// A question about a whole class needs no key.
void ask(const detail::Graph& graph, TaskView task, Question question, const Visitors& visitors);

void for_each_task(const detail::Graph& graph, int task_class, const TaskVisitor& visit);
/// Nothing if there is no such task.
std::optional<int> owner_of(const detail::Graph& graph, TaskView task);
bool exists(const detail::Graph& graph, TaskView task);
void for_each_input(const detail::Graph& graph, TaskView task, const EdgeVisitor& visit);
void for_each_output(const detail::Graph& graph, TaskView task, const EdgeVisitor& visit);
Index count_inputs(const detail::Graph& graph, TaskView task);

/// "cell(3, 0)"
std::string task_name(const detail::Graph& graph, TaskView task);
/// "cell(3, 0) waits on flow Up for cell(2, 0)"
std::string waiting_text(const detail::Graph& graph, TaskView task, const Edge& input,
                         std::span<const Index> producer_key);
/// "whose flow T on line 16 does not send to it"
std::string unsent_text(const detail::Graph& graph, const Edge& input);

}  // namespace furl::core
