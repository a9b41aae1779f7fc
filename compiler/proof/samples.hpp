// Small sizes at which to enumerate what cannot be proved.
#pragma once

#include <vector>

#include "proof/plain_graph.hpp"

namespace furl::compiler {

struct Sample {
  Sizes sizes;
  /// Other samples have the same extents, with enough other settings to find those that are meant.
  bool is_one_of_many = false;
};

// These vary the sizes in `varied`. They are the same on every run, and meet the graph's facts.

/// The most telling first.
std::vector<Sample> small_samples(const PlainGraph& graph, const SizeSet& varied);
/// Just beyond the constants in the graph's formulas, the smallest first.
std::vector<Sample> large_samples(const PlainGraph& graph, const SizeSet& varied);

}  // namespace furl::compiler
