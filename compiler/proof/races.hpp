// Finds a write that no path of edges orders against another use of the same data.
#pragma once

#include <optional>

#include "proof/claim.hpp"
#include "proof/sharing.hpp"
#include "proof/unrolled.hpp"

namespace furl::compiler {

/// Every class of `graph` is unrolled, and `order` has all its edges and no cycle.
std::optional<Fault> find_race(Unrolled& graph, const TaskOrder& order, const Sharing& sharing);

}  // namespace furl::compiler
