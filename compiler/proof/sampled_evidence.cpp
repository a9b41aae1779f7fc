#include "proof/sampled_evidence.hpp"

#include <algorithm>
#include <cstdlib>

#include "analysis/expression.hpp"

namespace furl::compiler {
namespace {

// A step takes most of a microsecond.
constexpr std::int64_t steps_in_all = 100'000;
constexpr std::int64_t steps_per_sample = 40'000;
constexpr std::int64_t steps_per_suspect = 400'000;
constexpr std::size_t most_suspects = 4;

/// Returns the steps that it took.
std::int64_t try_sample(const PlainGraph& graph, const Sample& sample, std::int64_t steps,
                        const std::vector<const Claim*>& claims,
                        std::vector<SampledEvidence>& evidence) {
  Unrolled unrolled({graph, sample.sizes, steps});
  for (std::size_t i = 0; i < claims.size(); ++i) {
    try {
      evidence[i].add({unrolled.formulas().sizes(), sample.is_one_of_many},
                      enumerate(unrolled, *claims[i]));
    } catch (const Unevaluable&) {
      continue;  // Such as a division by zero, at sizes that the graph is not meant for.
    } catch (const TooLarge&) {
      break;
    }
  }
  return steps - unrolled.formulas().steps_left();
}

}  // namespace

SampledEvidence::SampledEvidence(const PlainGraph& graph, const Claim& claim)
    : graph_(graph), sizes_(graph.related(claim.reads.sizes)) {}

void SampledEvidence::add(const Sample& sample, Finding finding) {
  const auto magnitude = [&](const Sample& of) {
    std::pair<std::int64_t, std::int64_t> largest_and_sum;
    for (const int size : sizes_) {
      if (graph_.sizes[size].formula) continue;
      const std::int64_t value = std::abs(of.sizes[size].value_or(0));
      largest_and_sum = {std::max(largest_and_sum.first, value), largest_and_sum.second + value};
    }
    return largest_and_sum;
  };
  const auto place = std::ranges::upper_bound(
      trials_, magnitude(sample), {}, [&](const Trial& trial) { return magnitude(trial.sample); });
  trials_.insert(place, {sample, std::move(finding)});
}

int SampledEvidence::count() const {
  const auto counts = [](const Trial& trial) { return !trial.finding.is_vacuous; };
  return static_cast<int>(std::ranges::count_if(trials_, counts));
}

bool SampledEvidence::is_guesswork() const {
  const auto is_guessed = [&](int size) {
    const auto is_bound_by = [&](const Assumption& assumption) {
      return mentions(assumption.condition, graph_.sizes[size].name);
    };
    return graph_.sizes[size].role == Size::Role::computed &&
           std::ranges::none_of(graph_.program.assumptions, is_bound_by);
  };
  const auto fails = [](const Trial& trial) { return trial.finding.fault.has_value(); };
  return std::ranges::any_of(sizes_, is_guessed) && std::ranges::any_of(trials_, fails);
}

std::vector<const SampledEvidence::Trial*> SampledEvidence::trials_under(
    const Conditions& conditions) const {
  std::vector<const Trial*> found;
  for (const Trial& trial : trials_) {
    const Evaluator formulas(graph_, trial.sample.sizes, 0);
    const auto fails = [&](const Expr& condition) { return formulas.value(condition) == 0; };
    if (std::ranges::none_of(conditions, fails)) found.push_back(&trial);
  }
  return found;
}

bool SampledEvidence::occurs(const Conditions& conditions) {
  return std::ranges::any_of(trials_under(conditions),
                             [](const Trial* trial) { return trial->finding.fault.has_value(); });
}

bool SampledEvidence::works(const Conditions& conditions) {
  return std::ranges::any_of(trials_under(conditions), [](const Trial* trial) {
    return !trial->finding.fault && !trial->finding.is_vacuous;
  });
}

Witness SampledEvidence::witness(const Conditions& conditions) {
  for (const Trial* trial : trials_under(conditions)) {
    if (trial->finding.fault) return {trial->sample.sizes, *trial->finding.fault};
  }
  throw std::logic_error("a fault has no witness");
}

Sizes SampledEvidence::part_of(const Trial& trial, bool arbitrary) const {
  Sizes part;
  for (const int size : sizes_) {
    if (graph_.sizes[size].is_arbitrary() == arbitrary) part.push_back(trial.sample.sizes[size]);
  }
  return part;
}

// Defaults and assumptions may leave only one value for each of the other sizes.
bool SampledEvidence::has_choices(const std::vector<const Trial*>& trials) const {
  std::map<Sizes, Sizes> others;
  return std::ranges::any_of(trials, [&](const Trial* trial) {
    const Sizes chosen = part_of(*trial, false);
    return others.try_emplace(part_of(*trial, true), chosen).first->second != chosen;
  });
}

std::optional<Witness> SampledEvidence::unavoidable(const Conditions& conditions) {
  const std::vector<const Trial*> trials = trials_under(conditions);
  const bool has_settings = has_choices(trials_under({}));
  std::set<Sizes> avoidable;
  for (const Trial* trial : trials) {
    if (!trial->finding.fault) avoidable.insert(part_of(*trial, true));
  }
  for (const Trial* trial : trials) {
    if (!trial->finding.fault || avoidable.contains(part_of(*trial, true))) continue;
    // The settings that were tried are not all there are, so small extents might need others.
    const bool is_outgrown = !avoidable.empty() && *avoidable.rbegin() > part_of(*trial, true);
    if (has_settings && (!trial->sample.is_one_of_many || is_outgrown)) continue;
    return Witness{trial->sample.sizes, *trial->finding.fault};
  }
  return std::nullopt;
}

std::vector<SampledEvidence> sample_claims(const PlainGraph& graph,
                                           const std::vector<const Claim*>& claims,
                                           const std::vector<Sizes>& suspects) {
  std::vector<SampledEvidence> evidence;
  SizeSet varied;
  for (const Claim* claim : claims) {
    evidence.emplace_back(graph, *claim);
    varied.insert(claim->reads.sizes.begin(), claim->reads.sizes.end());
  }
  if (claims.empty()) return evidence;
  for (std::size_t i = 0; i < std::min(suspects.size(), most_suspects); ++i) {
    if (!Evaluator(graph, suspects[i], 0).is_admitted()) continue;
    try_sample(graph, {suspects[i]}, steps_per_suspect, claims, evidence);
  }
  std::int64_t steps = steps_in_all;
  for (const Sample& sample : large_samples(graph, varied)) {
    if (steps > 0) steps -= try_sample(graph, sample, steps, claims, evidence);
  }
  steps = steps_in_all;
  Sizes extents;
  for (const Sample& sample : small_samples(graph, varied)) {
    // Stopping among the settings for one choice of extents might leave only the bad ones.
    Sizes next = sample.sizes;
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (graph.sizes[i].role != Size::Role::extent) next[i].reset();
    }
    if (steps < 0 && next != extents) break;
    extents = next;
    steps -= try_sample(graph, sample, steps_per_sample, claims, evidence);
  }
  return evidence;
}

}  // namespace furl::compiler
