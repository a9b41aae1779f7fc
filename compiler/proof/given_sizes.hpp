// What `-D` is for: checking, measuring and drawing a graph at sizes that the user names.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "proof/prove.hpp"

namespace furl::compiler {

using GivenSizes = std::map<std::string, std::int64_t>;

/// Throws std::runtime_error if a name is wrong, or the graph's assumptions exclude the values.
Sizes read_sizes(const PlainGraph& graph, const GivenSizes& given);

/// Enumerates the claims that `results`, from prove(), leave in any doubt, and updates those. A
/// fault here is an error even if an assumption would settle it, since the user will meet it.
void check_at(const PlainGraph& graph, const Sizes& sizes, std::vector<Result>& results,
              Diagnostics& diagnostics);

/// DOT, or else JSON with the numbers of tasks and edges and the critical path. The graph has
/// passed check_at(). Throws std::runtime_error if it cannot be unrolled.
std::string draw(const PlainGraph& graph, const Sizes& sizes, bool as_json);

}  // namespace furl::compiler
