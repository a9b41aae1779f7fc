// Joins each dependency on a task to the flow that it names.
#include <fmt/core.h>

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

void check_ends(const Flow& flow, const Program& program, Diagnostics& diagnostics) {
  for_each_endpoint(flow, [&](const Dependency&, const Endpoint& endpoint) {
    if (endpoint.target_flow < 0) return;
    const Flow& peer = program.classes[endpoint.target].flows[endpoint.target_flow];
    const std::string peer_name = fmt::format("'{}' of '{}'", peer.name.text, endpoint.name.text);
    if ((flow.access == Access::control) != (peer.access == Access::control)) {
      const bool control = flow.access == Access::control;
      diagnostics.error(endpoint.location,
                        fmt::format("'{}' is a {} flow, but {} is a {} flow", flow.name.text,
                                    control ? "CTL" : "data", peer_name, control ? "data" : "CTL"));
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
    for (const Flow& flow : task_class.flows) check_ends(flow, program, diagnostics);
  }
}

}  // namespace furl::compiler
