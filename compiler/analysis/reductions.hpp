// Flows with the property `reduce`, which fold many operands into one tile.
#pragma once

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

inline bool reduces(const Flow& flow) {
  return find_property(flow.properties, "reduce") != nullptr;
}

/// Whether every input whose guard holds counts. Any other flow takes the first.
inline bool gathers(const Flow& flow) { return flow.access == Access::control || reduces(flow); }

/// Of a checked flow that reduces.
bool is_ordered(const Flow& flow);

bool has_reduction(const Program& program);

/// The last step of check() that reports errors: it needs the flows' types.
void check_reductions(const Program& program, Diagnostics& diagnostics);

}  // namespace furl::compiler
