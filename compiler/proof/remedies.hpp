// The search for an assumption that excludes a fault, and little else.
#pragma once

#include <optional>
#include <vector>

#include "proof/conventions.hpp"
#include "proof/evidence.hpp"

namespace furl::compiler {

Conditions joined(Conditions first, const Conditions& second);

/// Puts first the agreements that the graph cannot do without, even at comfortable sizes. Without
/// this, `a == c && b == c` might be kept where `a == b` is meant.
void sort_by_need(std::vector<Convention>& conventions, Evidence& evidence);

Conditions without_agreement(const std::vector<Convention>& conventions, Conditions settled);

/// What is commonly meant for sizes that bound no tasks, the weakest first.
Conditions simple_remedies(const PlainGraph& graph, const SizeSet& sizes);

/// One that does without the agreement of extents is the better.
std::optional<Expr> find_remedy(const Conditions& candidates, const Conditions& positive,
                                const Conditions& usual, Evidence& evidence);

/// For each convention, the least of it that is needed to exclude all faults, beside `settled`.
std::vector<std::optional<Expr>> needed_parts(const std::vector<Convention>& conventions,
                                              const Conditions& settled, Evidence& evidence);

}  // namespace furl::compiler
