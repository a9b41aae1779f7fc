// Visits every formula of a file with the names that are in sight there.
#include "analysis/interface.hpp"
#include "analysis/passes.hpp"
#include "analysis/reductions.hpp"
#include "analysis/resolver.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

void resolve_endpoint(Endpoint& endpoint, Resolver scope, bool may_range) {
  scope.add_indices(endpoint.indices);
  for (Expr& argument : endpoint.arguments) {
    if (may_range && endpoint.kind == Endpoint::Kind::task) {
      scope.values(argument);
    } else {
      scope.value(argument);
    }
  }
}

// A dependency has one shape for all its bracket indices.
void resolve_shapes(Dependency& dependency, const Resolver& scope) {
  for (Property& property : dependency.properties) {
    const std::string& name = property.name.text;
    if (is_of_shape(name) && (name.starts_with("count") || name.starts_with("displ"))) {
      scope.value_with_macros(property.value);
    }
  }
}

void resolve_dependency(Dependency& dependency, const Flow& flow, Resolver scope) {
  if (flow.access != Access::control) resolve_shapes(dependency, scope);
  scope.add_indices(dependency.indices);
  if (dependency.guard) scope.value(*dependency.guard);
  for (Endpoint* endpoint : endpoints_of(dependency)) {
    resolve_endpoint(*endpoint, scope, !dependency.is_input || gathers(flow));
  }
  if (!has_endpoint(dependency, Endpoint::Kind::new_data)) return;
  for (Property& property : dependency.properties) {
    if (contains({"rows", "columns"}, property.name.text)) scope.value(property.value);
  }
}

void resolve_class(TaskClass& task_class, Resolver scope) {
  for (Definition& definition : task_class.definitions) {
    Resolver inner = scope;
    inner.add_indices(definition.indices);
    inner.values(definition.values);
    scope.add_local(definition.name);
  }
  // A parameter that lacks its definition is reported once, not at each use.
  for (const Name& parameter : task_class.parameters) scope.add_local(parameter);

  if (task_class.simulated_cost) scope.value(*task_class.simulated_cost);
  resolve_endpoint(task_class.affinity, scope, false);
  for (Flow& flow : task_class.flows) {
    for (Dependency& dependency : flow.dependencies) {
      resolve_dependency(dependency, flow, scope);
    }
  }
  if (task_class.priority) scope.value(*task_class.priority);
  for (Body& body : task_class.bodies) {
    if (body.type != BodyType::cuda || !body.is_compiled) continue;
    for (Property& property : body.properties) {
      if (property.name.text == "device") scope.value(property.value);
    }
  }
}

}  // namespace

void resolve_formulas(Program& program, Diagnostics& diagnostics) {
  for (std::size_t i = 0; i < program.globals.size(); ++i) {
    Global& global = program.globals[i];
    if (global.initial) Resolver(program, i, diagnostics).initial(*global.initial, global);
  }
  for (Assumption& assumption : program.assumptions) {
    Resolver(program, program.globals.size(), diagnostics).value(assumption.condition);
  }
  for (TaskClass& task_class : program.classes) {
    resolve_class(task_class, Resolver(program, task_class, diagnostics));
  }
}

}  // namespace furl::compiler
