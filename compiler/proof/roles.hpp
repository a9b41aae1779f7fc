// Guesses, from how a graph uses each size, which values of it the graph is meant for.
#pragma once

#include "proof/plain_graph.hpp"

namespace furl::compiler {

/// Finds the extents and the flags among the sizes that are still settings.
void assign_roles(PlainGraph& graph);

}  // namespace furl::compiler
