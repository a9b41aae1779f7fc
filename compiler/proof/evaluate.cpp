#include "proof/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/reductions.hpp"
#include "analysis/tree.hpp"
#include "syntax/arithmetic.hpp"

namespace furl::compiler {
namespace {

// Larger values count as overflow, which leaves room to add any two.
constexpr std::int64_t largest = std::int64_t{1} << 61;

Value in_bounds(Value value) {
  return value && *value >= -largest && *value <= largest ? value : Value();
}

}  // namespace

Evaluator::Evaluator(const PlainGraph& graph, Sizes sizes, std::int64_t steps)
    : graph_(&graph), sizes_(std::move(sizes)), steps_left_(steps) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      if (sizes_[i] || !graph.sizes[i].formula) continue;
      sizes_[i] = value(*graph.sizes[i].formula);
      has_changed = has_changed || sizes_[i].has_value();
    }
  }
}

void Evaluator::step() {
  if (--steps_left_ < 0) throw TooLarge{};
}

Value Evaluator::value(const Expr& expr, const Locals& locals) const {
  if (expr.kind == Expr::Kind::integer) return in_bounds(expr.value);
  if (expr.kind == Expr::Kind::name) {
    return in_bounds(expr.scope == Scope::global ? sizes_[expr.value] : locals[expr.value]);
  }
  if (is_cpp(expr) || expr.kind == Expr::Kind::range) return {};
  const Value first = value(expr.operands[0], locals);
  if (!first) return {};
  if (expr.kind == Expr::Kind::negate) return -*first;
  if (expr.kind == Expr::Kind::logical_not) return *first == 0;
  if (expr.kind == Expr::Kind::choice) return value(expr.operands[*first != 0 ? 1 : 2], locals);
  if (expr.op == Operator::logical_and && *first == 0) return 0;
  if (expr.op == Operator::logical_or && *first != 0) return 1;
  const Value second = value(expr.operands[1], locals);
  return second ? in_bounds(apply(expr.op, *first, *second)) : Value();
}

std::int64_t Evaluator::known(const Expr& expr, const Locals& locals) const {
  const Value result = value(expr, locals);
  if (!result) throw Unevaluable{expr.location};
  return *result;
}

bool Evaluator::is_admitted() const {
  return std::ranges::none_of(graph_->facts, [&](const Expr& fact) { return value(fact) == 0; });
}

void Evaluator::for_each_value(const Expr& values, const Locals& locals,
                               const std::function<void(std::int64_t)>& visit) {
  if (values.kind != Expr::Kind::range) return visit(known(values, locals));
  const std::int64_t last = known(values.operands[1], locals);
  const std::int64_t stride = values.operands.size() == 3 ? known(values.operands[2], locals) : 1;
  if (stride == 0) throw Unevaluable{values.location};
  for (std::int64_t i = known(values.operands[0], locals); stride > 0 ? i <= last : i >= last;
       i += stride) {
    step();
    visit(i);
  }
}

bool Evaluator::is_among(std::int64_t wanted, const Expr& range, const Locals& locals) const {
  const std::int64_t first = known(range.operands[0], locals);
  const std::int64_t last = known(range.operands[1], locals);
  const std::int64_t stride = range.operands.size() == 3 ? known(range.operands[2], locals) : 1;
  if (stride == 0) throw Unevaluable{range.location};
  const bool within =
      stride > 0 ? first <= wanted && wanted <= last : last <= wanted && wanted <= first;
  return within && (wanted - first) % stride == 0;
}

void Evaluator::for_each_tuple(const BracketIndices& indices, std::size_t depth, Locals& locals,
                               const Visit& visit) {
  if (depth == indices.size()) return visit();
  for_each_value(indices[depth].values, locals, [&](std::int64_t index) {
    locals.emplace_back(index);
    for_each_tuple(indices, depth + 1, locals, visit);
    locals.pop_back();
  });
}

// Goes on from the definitions that `task` has values for.
void Evaluator::define(Task& task, bool has_key, std::vector<Task>& found) {
  const std::vector<Definition>& definitions = program().classes[task.task_class].definitions;
  if (task.locals.size() == definitions.size()) return found.push_back(task);
  const Definition& definition = definitions[task.locals.size()];
  const Expr& values = definition.values;
  const auto go_on = [&](Value chosen) {
    if (definition.parameter >= 0) {
      if (has_key && task.key[definition.parameter] != chosen) return;
      task.key[definition.parameter] = chosen.value();
    }
    task.locals.push_back(chosen);
    define(task, has_key, found);
    task.locals.pop_back();
  };
  const bool is_range = values.kind == Expr::Kind::range;
  if (definition.indices.empty() && definition.parameter < 0 && !is_range) {
    return go_on(value(values, task.locals));
  }
  if (definition.indices.empty() && definition.parameter >= 0 && is_range && has_key) {
    const std::int64_t wanted = task.key[definition.parameter];
    if (is_among(wanted, values, task.locals)) go_on(wanted);
    return;
  }
  Locals inner = task.locals;
  for_each_tuple(definition.indices, 0, inner, [&] { for_each_value(values, inner, go_on); });
}

std::vector<Task> Evaluator::tasks(int task_class) {
  Task task{task_class, Key(program().classes[task_class].parameters.size()), {}};
  std::vector<Task> found;
  define(task, false, found);
  return found;
}

std::vector<Task> Evaluator::tasks_at(int task_class, const Key& key) {
  Task task{task_class, key, {}};
  std::vector<Task> found;
  define(task, true, found);
  return found;
}

void Evaluator::add_product(const Endpoint& endpoint, const Locals& locals, Key& key,
                            std::vector<Key>& found) {
  if (key.size() == endpoint.arguments.size()) return found.push_back(key);
  for_each_value(endpoint.arguments[key.size()], locals, [&](std::int64_t argument) {
    key.push_back(argument);
    add_product(endpoint, locals, key, found);
    key.pop_back();
  });
}

void Evaluator::add_targets(const Endpoint& endpoint, Locals& locals, std::vector<Key>& found) {
  Key key;
  for_each_tuple(endpoint.indices, 0, locals, [&] { add_product(endpoint, locals, key, found); });
}

bool Evaluator::applies(const Dependency& input, const Locals& locals) const {
  return always_applies(input) || known(*input.guard, locals) != 0;
}

std::vector<Key> Evaluator::targets(const Task& task, const Branch& branch) {
  step();
  std::vector<Key> found;
  for (const Dependency* rival : branch.rivals()) {
    if (applies(*rival, task.locals)) return found;
  }
  const Dependency& dependency = *branch.dependency;
  Locals locals = task.locals;
  for_each_tuple(dependency.indices, 0, locals, [&] {
    const bool holds = !dependency.guard || known(*dependency.guard, locals) != 0;
    if (holds != branch.is_otherwise()) add_targets(*branch.endpoint, locals, found);
  });
  return found;
}

std::vector<Key> Evaluator::targets_if_chosen(const Task& task, const Branch& branch) {
  std::vector<Key> found;
  Locals locals = task.locals;
  try {
    for_each_tuple(branch.dependency->indices, 0, locals,
                   [&] { add_targets(*branch.endpoint, locals, found); });
  } catch (const Unevaluable&) {
    return {};  // The guard was there to prevent that.
  }
  return found;
}

bool Evaluator::has_input(const Task& task, const Flow& flow) {
  if (reduces(flow)) {
    bool found = false;
    for_each_endpoint(flow, [&](const Dependency& input, const Endpoint& source) {
      found = found || (input.is_input && !targets(task, {{}, &flow, &input, &source}).empty());
    });
    return found;
  }
  return std::ranges::any_of(flow.dependencies, [&](const Dependency& dependency) {
    return dependency.is_input && applies(dependency, task.locals);
  });
}

std::string call_text(const std::string& name, const Key& key) {
  return fmt::format("{}({})", name, fmt::join(key, ", "));
}

std::string task_text(const Program& program, const Task& task) {
  return call_text(program.classes[task.task_class].name.text, task.key);
}

}  // namespace furl::compiler
