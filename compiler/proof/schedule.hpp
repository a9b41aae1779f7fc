// Times for a graph's tasks that grow along its edges.
#pragma once

#include <isl/cpp.h>

#include <optional>

#include "proof/plain_graph.hpp"

namespace furl::compiler {

/// From each task that has an edge to its time, by Feautrier's method: as early as may be. It is
/// only a proposal, which allows an edge from a task to itself, for one.
std::optional<isl::union_map> propose_times(const isl::union_map& edges);

/// Gives each class its `affine_time`, if none has a priority and isl finds a schedule.
void derive_times(const PlainGraph& graph, Program& program);

}  // namespace furl::compiler
