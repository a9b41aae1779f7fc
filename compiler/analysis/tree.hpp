// Ways to look through the syntax tree.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/spelling.hpp"

namespace furl::compiler {

/// The index of the first item called `name`, or -1.
template <typename Item>
int index_of(const std::vector<Item>& items, std::string_view name) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].name.text == name) return static_cast<int>(i);
  }
  return -1;
}

template <typename Item>
Words names_of(const std::vector<Item>& items) {
  Words names;
  for (const Item& item : items) names.emplace_back(item.name.text);
  return names;
}

/// The one or two endpoints of a Dependency, as const as it is.
template <typename AnyDependency>
auto endpoints_of(AnyDependency& dependency) {
  std::vector endpoints{&dependency.endpoint};
  if (dependency.otherwise) endpoints.push_back(&*dependency.otherwise);
  return endpoints;
}

/// Calls `visit(dependency, endpoint)` for each endpoint of a Flow.
template <typename AnyFlow, typename Visit>
void for_each_endpoint(AnyFlow& flow, const Visit& visit) {
  for (auto& dependency : flow.dependencies) {
    for (auto* endpoint : endpoints_of(dependency)) visit(dependency, *endpoint);
  }
}

inline bool has_endpoint(const Dependency& dependency, Endpoint::Kind kind) {
  return dependency.endpoint.kind == kind ||
         (dependency.otherwise && dependency.otherwise->kind == kind);
}

/// Inline C, or C++ in quotes.
inline bool is_cpp(const Expr& expr) {
  return expr.kind == Expr::Kind::code || expr.kind == Expr::Kind::string;
}

/// Whether an input ends the list of a data flow's inputs.
inline bool always_applies(const Dependency& input) { return !input.guard || input.otherwise; }

inline bool has_input(const Flow& flow) {
  for (const Dependency& dependency : flow.dependencies) {
    if (dependency.is_input) return true;
  }
  return false;
}

/// The part of its tile that a checked flow touches: "whole", "upper", "lower", or "disjoint" for
/// one that promises to keep out of everyone's way.
inline std::string region_of(const Flow& flow) {
  const Property* const property = find_property(flow.properties, "in_place");
  const bool is_named = property != nullptr && property->value.kind != Expr::Kind::integer;
  return is_named ? property->value.text : "whole";
}

/// The body of that type for which code is generated, or null.
inline const Body* find_body(const TaskClass& task_class, BodyType type) {
  for (const Body& body : task_class.bodies) {
    if (body.type == type && body.is_compiled) return &body;
  }
  return nullptr;
}

inline bool has_cuda_body(const Program& program) {
  for (const TaskClass& task_class : program.classes) {
    if (find_body(task_class, BodyType::cuda) != nullptr) return true;
  }
  return false;
}

}  // namespace furl::compiler
