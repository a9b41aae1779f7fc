// The dependencies of a graph, grouped by the two flows that they join.
#pragma once

#include <compare>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler {

struct FlowId {
  int task_class = 0;
  int flow = 0;

  auto operator<=>(const FlowId&) const = default;
};

inline const Flow& flow_at(const Program& program, FlowId id) {
  return program.classes[id.task_class].flows[id.flow];
}

/// One of the two endpoints that a dependency may have.
struct Branch {
  FlowId owner;
  const Flow* flow = nullptr;
  const Dependency* dependency = nullptr;
  const Endpoint* endpoint = nullptr;

  [[nodiscard]] bool is_otherwise() const { return endpoint != &dependency->endpoint; }
  /// From the arrow to the endpoint.
  [[nodiscard]] Location location() const {
    return spanning(dependency->location, endpoint->location);
  }
  /// The inputs that win over this one if they apply.
  [[nodiscard]] std::vector<const Dependency*> rivals() const;
};

/// All edges from one flow of one class to one flow of another, or of the same.
struct Channel {
  FlowId from;
  FlowId to;
  std::vector<Branch> outputs{};
  std::vector<Branch> inputs{};
};

/// In the order of the file.
std::vector<Branch> branches_of(const Program& program);
std::vector<Channel> channels_of(const Program& program);

}  // namespace furl::compiler
