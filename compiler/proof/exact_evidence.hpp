// Evidence from isl, which covers all sizes.
#pragma once

#include "proof/evaluate.hpp"
#include "proof/evidence.hpp"
#include "proof/model.hpp"

namespace furl::compiler {

struct Point {
  Sizes sizes;
  Key coordinates;
};

/// A point of a set that is not empty, whose largest size is as near to 0 as can be.
Point smallest_point(const Model& model, const isl::set& points);

/// The formulas do not show a fault that isl found. It took a product of sizes for one more size.
struct Unconfirmed : NoAnswer {};

/// Its functions may throw Unconfirmed, and what the model and an evaluator throw.
class ExactEvidence final : public Evidence {
 public:
  /// `faults` is an exact Doubt, and `known` the sizes that the graph's facts allow.
  ExactEvidence(Model& model, const Claim& claim, const isl::set& faults, const isl::set& known);

  bool occurs(const Conditions& conditions) override;
  bool works(const Conditions& conditions) override;
  Witness witness(const Conditions& conditions) override;
  std::optional<Witness> unavoidable(const Conditions& conditions) override;
  std::optional<Expr> remedy(const Conditions& conditions) override;

 private:
  Witness smallest_of(const isl::set& faults);

  Model& model_;
  const Claim& claim_;
  isl::set faults_;
  isl::set faulty_sizes_;
  isl::set known_;
  isl::set exercised_;  // The known sizes at which there is an edge or a task to be right about.
};

}  // namespace furl::compiler
