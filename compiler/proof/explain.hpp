// Whether a claim fails at certain tasks, and in what words. Both isl's findings and those of
// enumeration pass through here, so that no fault is reported that the formulas do not show.
#pragma once

#include <optional>
#include <vector>

#include "proof/claim.hpp"
#include "proof/unrolled.hpp"

namespace furl::compiler {

/// For a claim that is not about order. `receiver` matters only for edges.
std::optional<Fault> fault_at(Evaluator& formulas, const Claim& claim, const Key& task,
                              const Key& receiver);

/// For a channel that cannot be evaluated: whether it is written at one end only. Unless a guard
/// stands there, that is as good as a fault.
void report_loose_end(const Program& program, const Claim& claim, Diagnostics& diagnostics);

Fault cycle_fault(Unrolled& graph, const std::vector<Edge>& cycle);

}  // namespace furl::compiler
