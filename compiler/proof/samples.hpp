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

/// The same on every run, the most telling first. They vary the sizes in `varied`, and all meet the
/// graph's facts.
std::vector<Sample> samples_of(const PlainGraph& graph, SizeSet varied);

}  // namespace furl::compiler
