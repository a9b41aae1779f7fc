// The sizes at which a claim is known to fail.
#pragma once

#include <optional>
#include <vector>

#include "proof/claim.hpp"

namespace furl::compiler {

struct Witness {
  Sizes sizes;
  Fault fault;
};

using Conditions = std::vector<Expr>;  ///< On the sizes. All of them hold.

class Evidence {
 public:
  virtual ~Evidence() = default;

  virtual bool occurs(const Conditions& conditions) = 0;
  /// Whether the claim holds at some such sizes, and not just for lack of tasks or edges.
  virtual bool works(const Conditions& conditions) = 0;
  /// The smallest. There must be one.
  virtual Witness witness(const Conditions& conditions) = 0;
  /// The smallest at extents and flags for which no choice of the other sizes avoids a fault.
  virtual std::optional<Witness> unavoidable(const Conditions& conditions) = 0;
  /// A further condition with which there is no fault, if a short one can be found.
  virtual std::optional<Expr> remedy(const Conditions& conditions) = 0;
};

}  // namespace furl::compiler
