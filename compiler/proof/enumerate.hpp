// Checks a claim at given sizes, by looking at every task.
#pragma once

#include <optional>

#include "proof/claim.hpp"
#include "proof/unrolled.hpp"

namespace furl::compiler {

struct Finding {
  std::optional<Fault> fault{};
  bool is_vacuous = false;  ///< There was no task or edge for the claim to be about.
};

/// Throws Unevaluable or TooLarge.
Finding enumerate(Unrolled& graph, const Claim& claim);

}  // namespace furl::compiler
