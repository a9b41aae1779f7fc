// Evidence from enumeration, which covers only the sizes that were tried.
#pragma once

#include "proof/enumerate.hpp"
#include "proof/evidence.hpp"
#include "proof/samples.hpp"

namespace furl::compiler {

class SampledEvidence final : public Evidence {
 public:
  SampledEvidence(const PlainGraph& graph, const Claim& claim);

  void add(const Sample& sample, Finding finding);
  /// The samples in which the claim had something to say.
  [[nodiscard]] int count() const;
  /// Whether the faults may come from nothing but wrong guesses at what some C++ computes.
  [[nodiscard]] bool is_guesswork() const;

  bool occurs(const Conditions& conditions) override;
  bool works(const Conditions& conditions) override;
  Witness witness(const Conditions& conditions) override;
  std::optional<Witness> unavoidable(const Conditions& conditions) override;
  std::optional<Expr> remedy(const Conditions& /*conditions*/) override { return std::nullopt; }

 private:
  struct Trial {
    Sample sample;
    Finding finding;
  };

  [[nodiscard]] std::vector<const Trial*> trials_under(const Conditions& conditions) const;
  [[nodiscard]] Sizes part_of(const Trial& trial, bool arbitrary) const;
  [[nodiscard]] bool has_choices(const std::vector<const Trial*>& trials) const;

  const PlainGraph& graph_;
  SizeSet sizes_;
  std::vector<Trial> trials_;  // The smallest first.
};

/// Enumerates each claim at the samples, for as many as a fixed amount of work allows. `suspects`
/// come first and may be larger.
std::vector<SampledEvidence> sample_claims(const PlainGraph& graph,
                                           const std::vector<const Claim*>& claims,
                                           const std::vector<Sizes>& suspects);

}  // namespace furl::compiler
