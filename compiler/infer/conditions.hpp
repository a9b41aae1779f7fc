// Short guards for sets.
#pragma once

#include <vector>

#include "analysis/isl/affine.hpp"

namespace furl::compiler::infer {

/// Drafts that together leave just `wanted` of `known`, none of them needless. `drafts` gives them
/// their meaning. Throws TooIntricate or isl::exception.
std::vector<Expr> conditions_for(const AffineScope& drafts, const isl::set& wanted,
                                 const isl::set& known);

}  // namespace furl::compiler::infer
