#include "loops/task_classes.hpp"

#include <algorithm>
#include <span>

#include "analysis/expression.hpp"
#include "loops/dependencies.hpp"
#include "loops/fresh_names.hpp"

namespace furl::compiler::loops {
namespace {

void name_indices(Statement& reader, FreshNames& names) {
  for (std::size_t i = 0; i < reader.variables.size(); ++i) {
    reader.variables[i] = names.take(std::string(1, static_cast<char>('i' + i)));
    reader.uses[0].indices.push_back(name_in(Scope::local, reader.variables[i]));
  }
}

void define(TaskClass& task_class, const std::string& name, Expr values) {
  task_class.parameters.push_back({name, {}});
  task_class.definitions.push_back({{name, {}}, {}, std::move(values)});
}

void empty_unless(Expr& range, const std::vector<Expr>& conditions) {
  const std::optional<Expr> all = chain(conditions, Operator::logical_and);
  if (!all) return;
  const Expr& first = range.operands[0];
  const Expr before = first.kind == Expr::Kind::integer
                          ? number(first.value - 1)
                          : binary(first, Operator::subtract, number(1));
  range.operands[1] = node(Expr::Kind::choice, {*all, range.operands[1], before});
}

// A class has no guard. So each condition empties the first range that comes after its variables,
// and if there is none, that of one more parameter, which is 1 for every task.
void add_definitions(const Statement& statement, NestModel& model, FreshNames& names,
                     TaskClass& task_class) {
  const Names& variables = statement.variables;
  const isl::set sizes = model.points({}, "sizes");
  const isl::map all =
      isl::manage(isl_map_from_domain_and_range(sizes.copy(), statement.tasks.copy()));
  auto [values, conditions] = model.sweep(all, sizes, {}, variables);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const auto must_wait = [&, &value = values[i]](const Expr& condition) {
      return value.kind != Expr::Kind::range ||
             std::ranges::any_of(std::span(variables).subspan(i), [&](const std::string& name) {
               return mentions(condition, name);
             });
    };
    const auto due = std::ranges::stable_partition(conditions, must_wait);
    empty_unless(values[i], {due.begin(), due.end()});
    conditions.erase(due.begin(), due.end());
    define(task_class, variables[i], values[i]);
  }
  if (conditions.empty() && !variables.empty()) return;
  Expr once = node(Expr::Kind::range, {number(1), number(1)});
  empty_unless(once, conditions);
  define(task_class, names.take("once"), once);
}

std::string body_of(const Statement& statement, const TaskClass& task_class) {
  const Nest::Call& call = *statement.call;
  std::string code = call.callee + "(";
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const Nest::Argument& argument = call.arguments[i];
    std::string text = argument.cpp;
    if (const int use = statement.use_of_argument[i]; use >= 0) {
      text = task_class.flows[use].name.text;
      // A tile that the call also writes might choose another overload.
      if (statement.uses[use].is_written != argument.is_written) {
        text = argument.type + "(" + text + ")";
      }
    }
    code += (i == 0 ? "" : ", ") + text;
  }
  code += ");\n";
  for (auto each = call.in_sight.rbegin(); each != call.in_sight.rend(); ++each) {
    if (each->name.empty() || !places_of(only_code(code), each->name).empty()) {
      code.insert(0, each->cpp + "\n");
    }
  }
  return code;
}

TaskClass without_dependencies(const Nest& nest, Statement& statement, NestModel& model) {
  FreshNames names(nest);
  if (statement.call != nullptr) {
    names.avoid(*statement.call);
  } else {
    name_indices(statement, names);
  }
  TaskClass task_class;
  for (const Use& use : statement.uses) {
    Flow& flow = task_class.flows.emplace_back();
    flow.access = use.is_written ? Access::read_write : Access::read;
    flow.name.text = names.take(use.name, "tile");
  }
  add_definitions(statement, model, names, task_class);
  task_class.affinity = element_of(nest, statement.uses[statement.home]);
  task_class.bodies.emplace_back().code.text = statement.call ? body_of(statement, task_class) : "";
  return task_class;
}

}  // namespace

std::vector<TaskClass> task_classes(const Nest& nest, Dataflow& dataflow, NestModel& model) {
  std::vector<TaskClass> classes;
  FreshNames names(nest);
  for (Statement& statement : dataflow.statements) {
    attempt(model, statement.location,
            [&] { classes.push_back(without_dependencies(nest, statement, model)); });
    const std::string& collection = nest.parameters[statement.uses[0].collection].name;
    classes.back().name.text =
        names.take(statement.call != nullptr ? statement.call->name : "read_" + collection, "task");
  }
  return classes;
}

}  // namespace furl::compiler::loops
