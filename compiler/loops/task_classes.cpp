#include "loops/task_classes.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "loops/definitions.hpp"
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

void add_definitions(const Statement& statement, NestModel& model, FreshNames& names,
                     TaskClass& task_class) {
  const std::vector<Expr> ranges = ranges_of(statement, model);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const Name name{i < statement.variables.size() ? statement.variables[i] : names.take("once"),
                    {}};
    task_class.parameters.push_back(name);
    task_class.definitions.push_back({name, {}, ranges[i]});
  }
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
  std::for_each(call.in_sight.rbegin(), call.in_sight.rend(), [&](const Nest::Declaration& each) {
    if (each.name.empty() || !places_of(only_code(code), each.name).empty()) {
      code.insert(0, each.cpp + "\n");
    }
  });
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
