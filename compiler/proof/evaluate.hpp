// A plain graph's formulas, worked out for given sizes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "proof/channel.hpp"
#include "proof/plain_graph.hpp"

namespace furl::compiler {

using Key = std::vector<std::int64_t>;  ///< A task's parameters, or an element's indices.
using Locals = std::vector<Value>;

struct Task {
  int task_class = 0;
  Key key;
  Locals locals;
};

struct NoAnswer {};

/// A formula that is needed has no value: it is C++, lacks a size, divides by zero or overflows.
struct Unevaluable : NoAnswer {
  explicit Unevaluable(const Location& formula) : location(formula) {}

  Location location;
};

/// An evaluator has done all the work that it was allowed.
struct TooLarge : NoAnswer {};

/// Borrows `graph`. Its functions may throw Unevaluable and TooLarge.
class Evaluator {
 public:
  /// Fills in the derived sizes that have no value yet. A step is about one task or edge.
  Evaluator(const PlainGraph& graph, Sizes sizes, std::int64_t steps);

  [[nodiscard]] const Program& program() const { return graph_->program; }
  [[nodiscard]] const Sizes& sizes() const { return sizes_; }
  [[nodiscard]] std::int64_t steps_left() const { return steps_left_; }
  void step();

  /// Never throws.
  [[nodiscard]] Value value(const Expr& expr, const Locals& locals = {}) const;
  /// Whether no fact of the graph is known to be false.
  [[nodiscard]] bool is_admitted() const;

  /// In the order of the definitions, and as often as they give it.
  std::vector<Task> tasks(int task_class);
  /// As often as the definitions give it: not at all if it does not exist.
  std::vector<Task> tasks_at(int task_class, const Key& key);

  /// The tasks or elements that a branch of `task` names, whether or not they exist.
  std::vector<Key> targets(const Task& task, const Branch& branch);
  /// The same as if every guard chose that branch.
  std::vector<Key> targets_if_chosen(const Task& task, const Branch& branch);
  bool has_input(const Task& task, const Flow& flow);

 private:
  using Visit = std::function<void()>;

  [[nodiscard]] std::int64_t known(const Expr& expr, const Locals& locals) const;
  [[nodiscard]] bool applies(const Dependency& input, const Locals& locals) const;
  [[nodiscard]] bool is_among(std::int64_t wanted, const Expr& range, const Locals& locals) const;
  void for_each_value(const Expr& values, const Locals& locals,
                      const std::function<void(std::int64_t)>& visit);
  void for_each_tuple(const BracketIndices& indices, std::size_t depth, Locals& locals,
                      const Visit& visit);
  void define(Task& task, bool has_key, std::vector<Task>& found);
  void add_targets(const Endpoint& endpoint, Locals& locals, std::vector<Key>& found);
  void add_product(const Endpoint& endpoint, const Locals& locals, Key& key,
                   std::vector<Key>& found);

  const PlainGraph* graph_;
  Sizes sizes_;
  std::int64_t steps_left_;
};

/// As "cell(1, 0)".
std::string call_text(const std::string& name, const Key& key);
std::string task_text(const Program& program, const Task& task);

}  // namespace furl::compiler
