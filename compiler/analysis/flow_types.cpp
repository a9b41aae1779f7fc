// Infers the type of the entries that each flow carries.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/passes.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

struct Member {
  const TaskClass* task_class;
  Flow* flow;
};
/// Data flows that edges join, in the order of the file. They all carry the same type.
using Component = std::vector<Member>;

/// A reason to think that a component carries `type`.
struct Evidence {
  std::string type;
  Location location;
};

std::vector<Component> find_components(Program& program) {
  Component members;
  std::map<const Flow*, std::size_t> places;
  std::vector<std::size_t> parents;
  for (TaskClass& task_class : program.classes) {
    for (Flow& flow : task_class.flows) {
      if (flow.access == Access::control) continue;
      places[&flow] = parents.emplace_back(members.size());
      members.push_back({&task_class, &flow});
    }
  }
  const auto root = [&](std::size_t i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
  };
  for (std::size_t i = 0; i < members.size(); ++i) {
    for_each_endpoint(*members[i].flow, [&](const Dependency&, const Endpoint& endpoint) {
      if (endpoint.target_flow < 0) return;
      const auto peer = places.find(&program.classes[endpoint.target].flows[endpoint.target_flow]);
      if (peer != places.end()) parents[root(peer->second)] = root(i);
    });
  }
  std::vector<Component> components(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) components[root(i)].push_back(members[i]);
  std::erase_if(components, [](const Component& component) { return component.empty(); });
  return components;
}

std::string entry_type(const Endpoint& collection, const Program& program) {
  if (collection.target < 0 || program.globals[collection.target].untyped) return "void";
  const std::string& spelling = program.globals[collection.target].type;
  const CppType type = classify(spelling);
  if (type.kind == CppType::Kind::furl_collection) return type.element;
  return "furl::detail::ElementOf<" + spelling + ">";
}

/// The declared types, then those of typed collections, then those of untyped ones.
std::vector<Evidence> gather_evidence(const Component& component, const Program& program) {
  std::vector<Evidence> evidence;
  for (const auto& [task_class, flow] : component) {
    if (flow->element_type.empty()) continue;
    evidence.push_back(
        {flow->element_type, find_property(flow->properties, "type")->value.location});
  }
  for (const auto& [task_class, flow] : component) {
    for_each_endpoint(*flow, [&](const Dependency&, const Endpoint& endpoint) {
      if (endpoint.kind != Endpoint::Kind::collection) return;
      evidence.push_back({entry_type(endpoint, program), endpoint.location});
    });
  }
  std::stable_partition(evidence.begin(), evidence.end(),
                        [](const Evidence& item) { return item.type != "void"; });
  return evidence;
}

bool makes_data(const Member& member) {
  const Flow& flow = *member.flow;
  return flow.access == Access::write ||
         std::any_of(flow.dependencies.begin(), flow.dependencies.end(), [](auto& dependency) {
           return has_endpoint(dependency, Endpoint::Kind::new_data);
         });
}

/// `type` as it is in one instantiation, where it is just a template parameter.
std::string instantiated(const std::string& type, const std::string& instantiation,
                         const Program& program) {
  const std::vector<std::string>& names = program.template_parameters;
  const auto name = std::find(names.begin(), names.end(), type);
  return name == names.end() ? type : split_list(instantiation, ',')[name - names.begin()];
}

/// Nothing if the types may agree; else the end of a sentence that says when they do not.
std::optional<std::string> conflict(const std::string& a, const std::string& b,
                                    const Program& program) {
  if (plainly_different(a, b)) return "";
  for (const std::string& arguments : program.instantiations) {
    if (plainly_different(instantiated(a, arguments, program),
                          instantiated(b, arguments, program))) {
      return fmt::format(", which differs in the instantiation <{}>", arguments);
    }
  }
  return std::nullopt;
}

void report_conflict(const std::vector<Evidence>& evidence, const Program& program,
                     Diagnostics& diagnostics) {
  std::vector<const Evidence*> distinct;
  for (const Evidence& item : evidence) {
    const auto same = [&](const Evidence* other) { return other->type == item.type; };
    if (std::any_of(distinct.begin(), distinct.end(), same)) continue;
    for (const Evidence* earlier : distinct) {
      const std::optional<std::string> when = conflict(item.type, earlier->type, program);
      if (!when) continue;
      diagnostics.error(item.location,
                        fmt::format("the entries here are '{}', but the flow carries '{}'{}",
                                    item.type, earlier->type, *when));
      diagnostics.note(earlier->location, fmt::format("'{}' comes from here", earlier->type));
      return;
    }
    distinct.push_back(&item);
  }
}

std::string component_type(const Component& component, const Program& program,
                           Diagnostics& diagnostics) {
  const std::vector<Evidence> evidence = gather_evidence(component, program);
  report_conflict(evidence, program, diagnostics);
  if (!evidence.empty()) return evidence.front().type;
  const auto maker = std::find_if(component.begin(), component.end(), makes_data);
  return entry_type((maker != component.end() ? *maker : component[0]).task_class->affinity,
                    program);
}

void read_declared_type(Flow& flow, Diagnostics& diagnostics) {
  warn_of_misspelt(flow.properties, {"type", "in_place", "reduce", "ordered"}, diagnostics);
  for (const Property& property : flow.properties) {
    const Name& name = property.name;
    if (flow.access == Access::control && contains({"type", "in_place"}, name.text)) {
      diagnostics.error(name.location,
                        fmt::format("a CTL flow has no data, so no '{}'", name.text));
    } else if (contains({"rows", "columns", "count"}, name.text)) {
      diagnostics.error(name.location,
                        fmt::format("a size goes after NEW: <- NEW [{} = ...]", name.text));
    }
  }
  if (flow.access == Access::control) return;
  flow.element_type = read_type(flow.properties, diagnostics).value_or("");
}

bool read_in_place(const Flow& flow, Diagnostics& diagnostics) {
  const Property* property = find_property(flow.properties, "in_place");
  if (property == nullptr) return flow.element_type == "void";
  if (property->value.kind == Expr::Kind::integer) return property->value.value != 0;
  if (!contains({"upper", "lower", "disjoint"}, word_of(property->value).value_or(""))) {
    diagnostics.error(property->value.location,
                      "'in_place' must be on, off, upper, lower or disjoint");
  }
  return true;
}

}  // namespace

void infer_flow_types(Program& program, Diagnostics& diagnostics) {
  for (TaskClass& task_class : program.classes) {
    for (Flow& flow : task_class.flows) read_declared_type(flow, diagnostics);
  }
  for (const Component& component : find_components(program)) {
    const std::string type = component_type(component, program, diagnostics);
    for (const auto& [task_class, flow] : component) {
      // A declared type stays, so that the C++ compiler can compare it with its neighbours'.
      if (flow->element_type.empty()) flow->element_type = type;
      flow->in_place = read_in_place(*flow, diagnostics);
    }
  }
}

}  // namespace furl::compiler
