// Joins each dependency on a task to the flow that it names.
#include <fmt/core.h>

#include "analysis/declarations.hpp"
#include "analysis/passes.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

std::string header_of(const TaskClass& task_class) {
  std::string parameters;
  for (const Name& name : task_class.parameters) {
    parameters += (parameters.empty() ? "" : ", ") + name.text;
  }
  return fmt::format("{}({})", task_class.name.text, parameters);
}

std::string flow_hint(const std::string& name, const TaskClass& task_class) {
  const Words flows = names_of(task_class.flows);
  std::string hint = did_you_mean(name, flows);
  if (!hint.empty()) return hint;
  for (const std::string_view flow : flows) {
    hint += fmt::format("{}{}", hint.empty() ? "; it has " : ", ", flow);
  }
  return hint;
}

void resolve_target(Endpoint& endpoint, const Program& program, Diagnostics& diagnostics) {
  const Name& name = endpoint.name;
  endpoint.target = index_of(program.classes, name.text);
  if (endpoint.target < 0) {
    const std::string hint = index_of(program.globals, name.text) >= 0
                                 ? "; a collection is written without a flow before it"
                                 : did_you_mean(name.text, names_of(program.classes));
    diagnostics.error(name.location, fmt::format("unknown task class '{}'{}", name.text, hint));
    return;
  }
  const TaskClass& peer = program.classes[endpoint.target];
  if (const std::size_t count = peer.parameters.size(); endpoint.arguments.size() != count) {
    diagnostics.error(endpoint.location,
                      fmt::format("{} takes {} argument{}, but has {} here", header_of(peer), count,
                                  count == 1 ? "" : "s", endpoint.arguments.size()));
  }
  const Name& flow = endpoint.flow;
  endpoint.target_flow = index_of(peer.flows, flow.text);
  if (endpoint.target_flow < 0) {
    diagnostics.error(flow.location, fmt::format("'{}' has no flow '{}'{}", name.text, flow.text,
                                                 flow_hint(flow.text, peer)));
  }
}

/// A dependency of `peer` that did not resolve may be the missing end, and is already reported.
bool may_answer(const Flow& peer, bool is_input, const TaskClass& task_class, const Flow& flow) {
  bool found = false;
  for_each_endpoint(peer, [&](const Dependency& dependency, const Endpoint& endpoint) {
    if (dependency.is_input != is_input) return;
    const bool is_task = endpoint.kind == Endpoint::Kind::task;
    const bool unresolved =
        is_task ? endpoint.target_flow < 0
                : endpoint.kind == Endpoint::Kind::collection && endpoint.target < 0;
    found = found || unresolved ||
            (endpoint.name.text == task_class.name.text && endpoint.flow.text == flow.name.text);
  });
  return found;
}

/// PaRSEC's files give a class that needs no flow an input with the guard `0`.
bool is_switched_off(const Dependency& dependency, const Endpoint& endpoint) {
  if (!dependency.guard || dependency.guard->kind != Expr::Kind::integer) return false;
  return (dependency.guard->value == 0) == (&endpoint == &dependency.endpoint);
}

void check_ends(const TaskClass& task_class, const Flow& flow, const Program& program,
                Diagnostics& diagnostics) {
  for_each_endpoint(flow, [&](const Dependency& dependency, const Endpoint& endpoint) {
    if (endpoint.target_flow < 0) return;
    const Flow& peer = program.classes[endpoint.target].flows[endpoint.target_flow];
    const bool is_input = dependency.is_input;
    const std::string peer_name = fmt::format("'{}' of '{}'", peer.name.text, endpoint.name.text);
    if ((flow.access == Access::control) != (peer.access == Access::control)) {
      const bool control = flow.access == Access::control;
      diagnostics.error(endpoint.location,
                        fmt::format("'{}' is a {} flow, but {} is a {} flow", flow.name.text,
                                    control ? "CTL" : "data", peer_name, control ? "data" : "CTL"));
    } else if (!(is_input && infers_outputs(program)) && !is_switched_off(dependency, endpoint) &&
               !may_answer(peer, !is_input, task_class, flow)) {
      diagnostics.error(
          spanning(dependency.location, endpoint.location),
          fmt::format("nobody {}: flow {} has no '{} {} {}(...)'",
                      is_input ? "sends this input" : "receives this output", peer_name,
                      is_input ? "->" : "<-", flow.name.text, task_class.name.text));
      diagnostics.note(peer.name.location, "that flow is here");
    }
  });
}

}  // namespace

void resolve_edges(Program& program, Diagnostics& diagnostics) {
  for (TaskClass& task_class : program.classes) {
    for (Flow& flow : task_class.flows) {
      for_each_endpoint(flow, [&](const Dependency&, Endpoint& endpoint) {
        if (endpoint.kind == Endpoint::Kind::task) resolve_target(endpoint, program, diagnostics);
      });
    }
  }
  for (const TaskClass& task_class : program.classes) {
    for (const Flow& flow : task_class.flows) check_ends(task_class, flow, program, diagnostics);
  }
}

}  // namespace furl::compiler
