#include "proof/prove.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/isl/from_isl.hpp"
#include "proof/exact_evidence.hpp"
#include "proof/explain.hpp"
#include "proof/judge.hpp"
#include "proof/sampled_evidence.hpp"
#include "proof/symbolic.hpp"

namespace furl::compiler {
namespace {

// Counting gives the same verdicts on every machine. The clock is for the few operations that
// explode.
constexpr unsigned long operations_per_claim = 600'000;
constexpr double seconds_for_isl = 2;

class Prover {
 public:
  Prover(PlainGraph graph, Diagnostics& diagnostics)
      : graph_(std::move(graph)),
        channels_(channels_of(graph_.program)),
        claims_(claims_of(graph_, channels_)),
        diagnostics_(diagnostics),
        context_(seconds_for_isl),
        model_(graph_, context_),
        judge_(graph_, seconds_for_isl + 1, diagnostics) {
    for (const Claim& claim : claims_)
      results_.push_back({claim.text, Standing::open, "the faults come first"});
  }

  std::vector<Result> run() {
    using enum Claim::Kind;
    refuse_contradiction();
    settle(claims_between(distinct_tasks, edges));
    // It makes sense to ask about the order of tasks only where the edges agree.
    is_assuming_ = !judge_.suggestions().empty();
    std::ranges::copy(judge_.suggestions(), std::back_inserter(graph_.facts));
    settle(claims_between(no_cycle, no_cycle));
    settle(claims_between(no_race, no_untyped_race));
    if (!diagnostics_.has_errors()) judge_.report_warnings();
    return results_;
  }

 private:
  Result& result_of(const Claim& claim) { return results_[&claim - claims_.data()]; }

  // Anything could be proved from one.
  void refuse_contradiction() {
    const std::vector<Assumption>& assumptions = graph_.program.assumptions;
    const auto can_hold = [&](const Assumption& assumption) {
      try {
        return !model_.known(sizes_in(graph_, assumption.condition))
                    .is_disjoint(model_.where(assumption.condition));
      } catch (const isl::exception&) {
        return true;
      }
    };
    const auto impossible = std::ranges::find_if_not(assumptions, can_hold);
    has_failed_ = impossible != assumptions.end();
    if (has_failed_)
      diagnostics_.error(impossible->condition.location,
                         "no sizes meet all the assumptions, so this graph could never start");
  }

  /// Those with the fewest settings come first, as they make the plainest suggestions.
  [[nodiscard]] std::vector<const Claim*> claims_between(Claim::Kind first,
                                                         Claim::Kind last) const {
    std::vector<const Claim*> claims;
    for (const Claim& claim : claims_) {
      if (first <= claim.kind && claim.kind <= last) claims.push_back(&claim);
    }
    std::ranges::stable_sort(claims, {}, [&](const Claim* claim) {
      return std::ranges::count_if(claim->reads.sizes,
                                   [&](int size) { return !graph_.sizes[size].is_arbitrary(); });
    });
    return claims;
  }

  void settle(const std::vector<const Claim*>& claims) {
    if (has_failed_) return;
    std::vector<const Claim*> unproved;
    suspects_.clear();
    for (const Claim* claim : claims) {
      if (claim->reads.opaque && claim->kind != Claim::Kind::no_cycle) continue;
      if (!try_proof(*claim)) unproved.push_back(claim);
    }
    std::vector<SampledEvidence> evidence = sample_claims(graph_, unproved, suspects_);
    for (std::size_t i = 0; i < unproved.size(); ++i) weigh_samples(*unproved[i], evidence[i]);
    for (const Claim* claim : claims) finish(*claim);
  }

  void finish(const Claim& claim) {
    Result& result = result_of(claim);
    if (result.standing == Standing::fails) return;
    if (const std::optional<Location>& code = claim.reads.opaque) {
      result = {claim.text, Standing::open,
                fmt::format("furlc cannot evaluate the C++ on line {}", code->line)};
    }
    if (result.standing == Standing::open && claim.channel != nullptr)
      report_loose_end(graph_.program, claim, diagnostics_);
  }

  bool try_proof(const Claim& claim) {
    std::string& why_not = result_of(claim).detail;
    context_.allow(operations_per_claim);
    try {
      why_not = "no proof was found";
      return weigh_doubt(claim, doubt_about(model_, claim));
    } catch (const NotAffine& formula) {
      why_not = fmt::format("line {} is not affine", formula.location.line);
    } catch (const isl::exception&) {
      why_not = "isl gave up";
    } catch (const TooIntricate&) {
      why_not = "isl's answer is too intricate";
    } catch (const NoAnswer&) {
      why_not = "isl's counterexample could not be confirmed";
    }
    return false;
  }

  bool weigh_doubt(const Claim& claim, const Doubt& doubt) {
    if (doubt.points.is_empty()) return record(claim, Standing::proved, Verdict::holds);
    const SizeSet& sizes = claim.reads.sizes;
    const isl::set known = model_.known(sizes);
    const isl::set points = doubt.points.intersect_params(known);
    if (points.is_empty()) return record(claim, Standing::proved, Verdict::holds);
    if (doubt.is_exact && !depends_on_product(model_, doubt.points)) {
      ExactEvidence evidence(model_, claim, doubt.points, known);
      return record(claim, Standing::proved, judge_.judge(claim, evidence));
    }
    const isl::set usual = model_.under(points, conditions_of(conventions_about(model_, sizes)));
    suspects_.push_back(smallest_point(model_, usual.is_empty() ? points : usual).sizes);
    return false;
  }

  void weigh_samples(const Claim& claim, SampledEvidence& evidence) {
    Result& result = result_of(claim);
    if (evidence.count() == 0) {
      result.detail += ", and at small sizes it has no tasks, too many, or divides by zero";
    } else if (evidence.is_guesswork()) {
      result.detail += ", and it depends on what C++ computes from the globals";
    } else {
      const std::string detail = fmt::format("{} samples; {}", evidence.count(), result.detail);
      try {
        record(claim, Standing::sampled, judge_.judge(claim, evidence));
      } catch (const isl::exception&) {
        result.detail = "isl gave up on its assumptions";
      }
      if (result.standing != Standing::sampled) return;
      result.detail = result.detail.empty() ? detail : detail + "; " + result.detail;
    }
  }

  bool record(const Claim& claim, Standing if_it_holds, Verdict verdict) {
    Result& result = result_of(claim);
    result = {claim.text, if_it_holds};
    has_failed_ = has_failed_ || verdict == Verdict::fails;
    if (verdict == Verdict::fails || verdict == Verdict::doubtful) {
      result = {claim.text, Standing::fails, verdict == Verdict::fails ? "" : "at some sizes"};
    } else if (verdict == Verdict::unknown) {
      result = {claim.text, Standing::open, "it depends on what C++ computes from the globals"};
    } else if (verdict == Verdict::holds_if_assumed || is_assuming_) {
      result.detail = "under the suggested assumptions";
    }
    result.is_final =
        verdict == Verdict::fails ||
        (verdict == Verdict::holds && if_it_holds == Standing::proved && !is_assuming_);
    return true;
  }

  PlainGraph graph_;
  std::vector<Channel> channels_;
  std::vector<Claim> claims_;
  Diagnostics& diagnostics_;
  IslContext context_;
  Model model_;
  Judge judge_;
  std::vector<Result> results_;
  std::vector<Sizes> suspects_;
  bool is_assuming_ = false;
  bool has_failed_ = false;
};

}  // namespace

std::vector<Result> prove(PlainGraph graph, Diagnostics& diagnostics) {
  return Prover(std::move(graph), diagnostics).run();
}

std::string listing(const std::vector<Result>& results) {
  constexpr std::array words{"proved", "sampled", "open", "fails"};
  std::string text;
  for (const Result& result : results) {
    text += fmt::format("{:8} {}{}\n", words.at(static_cast<std::size_t>(result.standing)),
                        result.claim, result.detail.empty() ? "" : " (" + result.detail + ")");
  }
  return text;
}

}  // namespace furl::compiler
