#include "core/formulas.hpp"

#include "core/pool.hpp"

namespace furl::core {
namespace {

using Question = detail::Inspector::Question;

class Visiting final : public detail::Inspector {
 public:
  Visiting(Question asked, const TaskVisitor& tasks, const EdgeVisitor& edges)
      : Inspector(asked), tasks_(tasks), edges_(edges) {}

  void task(int owner, std::span<const Index> key) override { tasks_(owner, key); }
  void edge(const Edge& found, std::span<const Index> key) override { edges_(found, key); }

 private:
  const TaskVisitor& tasks_;
  const EdgeVisitor& edges_;
};

void ask(const detail::Graph& graph, const detail::ClassInfo& info, const Index* key,
         Question question, const TaskVisitor& tasks, const EdgeVisitor& edges) {
  Visiting inspector(question, tasks, edges);
  info.inspect(graph.object.get(), inspector, key);
}

}  // namespace

void for_each_task(const detail::Graph& graph, int task_class, const TaskVisitor& visit) {
  ask(graph, graph.info->classes[task_class], nullptr, Question::tasks, visit, {});
}

bool exists(const detail::Graph& graph, const TaskId& task) {
  bool found = false;
  ask(graph, graph.info->classes[task.task_class], task.key.data(), Question::exists,
      [&](int /*owner*/, std::span<const Index> /*key*/) { found = true; }, {});
  return found;
}

void for_each_input(const detail::Graph& graph, const TaskId& task, const EdgeVisitor& visit) {
  ask(graph, graph.info->classes[task.task_class], task.key.data(), Question::inputs, {}, visit);
}

void for_each_output(const detail::Graph& graph, const TaskId& task, const EdgeVisitor& visit) {
  ask(graph, graph.info->classes[task.task_class], task.key.data(), Question::outputs, {}, visit);
}

Index count_inputs(const detail::TaskClass& type, const Index* key) {
  Index count = 0;
  ask(type.pool->graph, *type.info, key, Question::inputs, {},
      [&](const Edge& /*edge*/, std::span<const Index> /*key*/) { ++count; });
  return count;
}

}  // namespace furl::core
