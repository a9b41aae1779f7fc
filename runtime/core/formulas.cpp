#include "core/formulas.hpp"

#include <fmt/core.h>

#include "core/pool.hpp"

namespace furl::core {
namespace {

class Visiting final : public detail::Inspector {
 public:
  Visiting(Question asked, const Visitors& visitors)
      : Inspector(asked, visitors.wants_sizes), visitors_(visitors) {}

  void task(int owner, std::span<const Index> key) override {
    if (visitors_.task) visitors_.task(owner, key);
  }
  void flow(int flow, Region region, bool is_untyped) override {
    if (visitors_.flow) visitors_.flow(flow, region, is_untyped);
  }
  void edge(const Edge& found, std::span<const Index> key) override {
    if (visitors_.edge) visitors_.edge(found, key);
  }
  void element(const Use& use) override {
    if (visitors_.element) visitors_.element(use);
  }
  void made(int flow, bool is_new, const detail::Extent& extent) override {
    if (visitors_.made) visitors_.made(flow, is_new, extent);
  }

 private:
  const Visitors& visitors_;
};

}  // namespace

void ask(const detail::Graph& graph, TaskView task, Question question, const Visitors& visitors) {
  Visiting inspector(question, visitors);
  graph.info->classes[task.task_class].inspect(graph.object.get(), inspector, task.key.data());
}

void for_each_task(const detail::Graph& graph, int task_class, const TaskVisitor& visit) {
  ask(graph, {task_class, {}}, Question::tasks, {.task = visit});
}

std::optional<int> owner_of(const detail::Graph& graph, TaskView task) {
  std::optional<int> owner;
  ask(graph, task, Question::exists,
      {.task = [&](int rank, std::span<const Index> /*key*/) { owner = rank; }});
  return owner;
}

bool exists(const detail::Graph& graph, TaskView task) { return owner_of(graph, task).has_value(); }

void for_each_input(const detail::Graph& graph, TaskView task, const EdgeVisitor& visit) {
  ask(graph, task, Question::inputs, {.edge = visit});
}

void for_each_output(const detail::Graph& graph, TaskView task, const EdgeVisitor& visit) {
  ask(graph, task, Question::outputs, {.edge = visit});
}

Index count_inputs(const detail::Graph& graph, TaskView task) {
  Index count = 0;
  for_each_input(graph, task,
                 [&](const Edge& /*edge*/, std::span<const Index> /*key*/) { ++count; });
  return count;
}

std::string task_name(const detail::Graph& graph, TaskView task) {
  return task_name(graph.info->classes[task.task_class], task.key.data());
}

std::string waiting_text(const detail::Graph& graph, TaskView task, const Edge& input,
                         std::span<const Index> producer_key) {
  return fmt::format("{} waits on flow {} for {}", task_name(graph, task),
                     graph.info->classes[task.task_class].flows[input.flow].name,
                     task_name(graph, {input.peer_class, producer_key}));
}

std::string unsent_text(const detail::Graph& graph, const Edge& input) {
  const detail::FlowInfo& flow = graph.info->classes[input.peer_class].flows[input.peer_flow];
  return fmt::format("whose flow {} on line {} does not send to it", flow.name, flow.line);
}

}  // namespace furl::core
