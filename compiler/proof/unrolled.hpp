// A graph at given sizes, task by task.
#pragma once

#include <map>
#include <vector>

#include "proof/evaluate.hpp"

namespace furl::compiler {

/// Between two places in Unrolled::tasks().
struct Edge {
  int from = 0;
  int to = 0;
  const Channel* channel = nullptr;
};

/// Unrolls each class and channel when it is first asked for, so that one with opaque C does not
/// keep the others from being looked at. Throws what its evaluator throws.
class Unrolled {
 public:
  explicit Unrolled(Evaluator formulas) : formulas_(std::move(formulas)) {}

  Evaluator& formulas() { return formulas_; }
  [[nodiscard]] const Program& program() const { return formulas_.program(); }

  /// Of the classes that have been unrolled.
  [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }
  /// The places of a class's tasks, by key.
  const std::map<Key, int>& places(int task_class);

  /// The edges as the inputs name them, without those from tasks that do not exist.
  const std::vector<Edge>& edges(const Channel& channel);
  std::vector<Edge> edges(const std::vector<const Channel*>& channels);

 private:
  Evaluator formulas_;
  std::vector<Task> tasks_;
  std::map<int, std::map<Key, int>> places_;
  std::map<const Channel*, std::vector<Edge>> edges_;
};

/// The order that some edges put on tasks.
class TaskOrder {
 public:
  TaskOrder(std::size_t tasks, const std::vector<Edge>& edges);

  /// A short cycle, each edge followed by the next. The rest of this class needs there to be none.
  [[nodiscard]] std::vector<Edge> cycle() const;

  /// All tasks, each after those that it waits for.
  [[nodiscard]] const std::vector<int>& sorted() const { return sorted_; }
  [[nodiscard]] int position(int task) const { return positions_[task]; }
  [[nodiscard]] const std::vector<Edge>& edges_into(int task) const { return edges_into_[task]; }
  /// Whether a path, perhaps empty, leads from one to the other. Takes its steps from `budget`.
  bool leads(int from, int to, Evaluator& budget) const;
  /// In tasks.
  [[nodiscard]] int critical_path() const;

 private:
  [[nodiscard]] std::vector<Edge> shortest_cycle_through(int task) const;

  std::vector<std::vector<Edge>> edges_into_;
  std::vector<int> sorted_;
  std::vector<int> positions_;  // -1 for a task that waits for a cycle.
};

}  // namespace furl::compiler
