// Proves claims for all sizes, or says where they fail or might.
#pragma once

#include "proof/claim.hpp"
#include "proof/model.hpp"

namespace furl::compiler {

struct Doubt {
  /// The claim holds if the graph's facts leave none of these.
  isl::set points;
  /// Then each point is a fault: a task, or a sender and a receiver. Otherwise `points` has only
  /// sizes, at which it is worth looking.
  bool is_exact = false;
};

// All throw what the model throws.

Doubt doubt_about(Model& model, const Claim& claim);

/// Some sizes among `known` at which there may be a cycle, and none only if there is none at all.
isl::set doubt_about_cycles(Model& model, const Claim& claim, const isl::set& known);
/// The sizes at which there may be a race, given that the edges agree and have no cycle.
isl::set doubt_about_races(Model& model, const Claim& claim);

}  // namespace furl::compiler
