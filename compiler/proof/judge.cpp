#include "proof/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"

namespace furl::compiler {
namespace {

constexpr unsigned long operations_for_conventions = 1'000'000;

void add_notes(const Fault& fault, Diagnostics& diagnostics) {
  for (const Diagnostic& note : fault.notes) diagnostics.note(note.location, note.message);
}

Conditions joined(Conditions first, const Conditions& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Puts first the agreements that the graph cannot do without, even at comfortable sizes. Without
/// this, `a == c && b == c` might be kept where `a == b` is meant.
void sort_by_need(std::vector<Convention>& conventions, Evidence& evidence) {
  Conditions comfortable;
  for (const Convention& convention : conventions) {
    if (!convention.is_agreement()) continue;
    for (const Expr& size : convention.condition.operands)
      comfortable.push_back(binary(size, Operator::greater_equal, number(2)));
  }
  std::ranges::stable_partition(conventions, [&](const Convention& convention) {
    return !convention.is_agreement() ||
           std::ranges::any_of(convention.weaker, [&](const Expr& half) {
             return !evidence.is_avoided(joined(comfortable, {opposite(half)}));
           });
  });
}

Conditions without_agreement(const std::vector<Convention>& conventions, Conditions settled) {
  for (const Convention& convention : conventions) {
    if (!convention.is_agreement()) settled.push_back(convention.condition);
  }
  return settled;
}

/// What is commonly meant for sizes that bound no tasks, the weakest first.
Conditions simple_remedies(const PlainGraph& graph, const SizeSet& sizes) {
  using enum Operator;
  Conditions remedies;
  for (const int setting : sizes) {
    if (graph.sizes[setting].is_arbitrary() || graph.sizes[setting].formula) continue;
    remedies.insert(remedies.begin(), binary(graph.size(setting), greater_equal, number(1)));
    for (const Operator op : {less_equal, less, equal}) {
      for (const int extent : sizes) {
        if (graph.sizes[extent].role != Size::Role::extent) continue;
        remedies.push_back(binary(graph.size(setting), op, graph.size(extent)));
      }
    }
  }
  return remedies;
}

/// One that does without the agreement of extents is the better.
std::optional<Expr> find_remedy(const Conditions& candidates, const Conditions& positive,
                                const Conditions& usual, Evidence& evidence) {
  for (const Conditions* const given : {&positive, &usual}) {
    for (const Expr& candidate : candidates) {
      const Conditions all = joined(*given, {candidate});
      if (!evidence.occurs(all) && evidence.is_avoided(all)) return candidate;
    }
  }
  return evidence.remedy(usual);
}

/// For each convention, the least of it that is needed to exclude all faults, beside `settled`.
std::vector<std::optional<Expr>> needed_parts(const std::vector<Convention>& conventions,
                                              const Conditions& settled, Evidence& evidence) {
  std::vector<std::optional<Expr>> parts;
  parts.reserve(conventions.size());
  for (const Convention& convention : conventions) parts.emplace_back(convention.condition);
  const auto try_instead = [&](std::size_t i, std::optional<Expr> part) {
    std::swap(parts[i], part);
    Conditions all = settled;
    for (const std::optional<Expr>& kept : parts) {
      if (kept) all.push_back(*kept);
    }
    if (evidence.occurs(all)) std::swap(parts[i], part);
  };
  for (std::size_t i = parts.size(); i-- > 0;) try_instead(i, std::nullopt);
  for (std::size_t i = parts.size(); i-- > 0;) {
    if (!parts[i]) continue;
    for (const Expr& weaker : conventions[i].weaker) try_instead(i, weaker);
  }
  return parts;
}

}  // namespace

Fault with_sizes(const PlainGraph& graph, const Claim& claim, Witness witness) {
  std::vector<std::string> values;
  for (const int size : claim.reads.sizes) {
    if (!witness.sizes[size]) continue;
    values.push_back(fmt::format("{} = {}", graph.sizes[size].name, *witness.sizes[size]));
  }
  if (!values.empty())
    witness.fault.message.insert(0, fmt::format("with {}, ", fmt::join(values, ", ")));
  return witness.fault;
}

void report(const Claim& claim, const Fault& fault, Diagnostics& diagnostics) {
  if (claim.is_binding) {
    diagnostics.error(fault.location, fault.message);
  } else {
    diagnostics.warning(fault.location, fault.message);
  }
  add_notes(fault, diagnostics);
}

const std::vector<Convention>& Judge::conventions_for(const Claim& claim) {
  const SizeSet& sizes = claim.reads.sizes;
  if (const auto found = conventions_.find(sizes); found != conventions_.end())
    return found->second;
  context_.allow(operations_for_conventions);
  return conventions_[sizes] = conventions_about(model_, sizes);
}

Conditions Judge::suggestions() const {
  Conditions conditions;
  for (const auto& [convention, part] : suggested_) conditions.push_back(part);
  return conditions;
}

Verdict Judge::judge(const Claim& claim, Evidence& evidence) {
  if (!evidence.occurs({})) return Verdict::holds;
  const std::vector<Convention>& conventions = conventions_for(claim);
  if (const std::optional<Witness> witness = evidence.unavoidable(conditions_of(conventions))) {
    report(claim, with_sizes(graph_, claim, *witness), diagnostics_);
    return Verdict::fails;
  }
  if (!evidence.occurs(suggestions())) return Verdict::holds_if_assumed;
  const auto is_quoted = [&](int size) { return graph_.sizes[size].is_cpp(); };
  if (std::ranges::any_of(claim.reads.sizes, is_quoted) &&
      evidence.occurs(joined(suggestions(), conditions_of(conventions))))
    return Verdict::unknown;
  return suggest(claim, evidence, conventions);
}

Verdict Judge::suggest(const Claim& claim, Evidence& evidence,
                       std::vector<Convention> conventions) {
  const Conditions settled = suggestions();
  const Conditions usual = joined(settled, conditions_of(conventions));
  const Conditions positive = without_agreement(conventions, settled);
  const bool is_usual = evidence.occurs(usual);
  // The nearer to usual sizes, the more telling.
  const Witness witness = evidence.witness(is_usual                    ? usual
                                           : evidence.occurs(positive) ? positive
                                                                       : settled);
  Warning warning{with_sizes(graph_, claim, witness), {}};
  sort_by_need(conventions, evidence);
  if (is_usual) {
    const std::optional<Expr> remedy =
        find_remedy(simple_remedies(graph_, claim.reads.sizes), positive, usual, evidence);
    if (!remedy) {
      if (unexplained_.insert(witness.sizes).second) warnings_.push_back(warning);
      return Verdict::doubtful;
    }
    conventions.insert(conventions.begin(), {*remedy});
  }
  const std::vector<std::optional<Expr>> parts = needed_parts(conventions, settled, evidence);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i]) continue;
    const std::string name = formula_text(conventions[i].condition);
    const auto [entry, is_new] = suggested_.try_emplace(name, *parts[i]);
    if (!is_new) entry->second = conventions[i].condition;
    if (is_new) warning.conventions.push_back(name);
  }
  if (!warning.conventions.empty()) warnings_.push_back(warning);
  return Verdict::holds_if_assumed;
}

void Judge::report_warnings() const {
  for (const Warning& warning : warnings_) {
    std::vector<Expr> parts;
    for (const std::string& name : warning.conventions) parts.push_back(suggested_.at(name));
    const std::optional<Expr> all = chain(parts, Operator::logical_and);
    diagnostics_.warning(warning.fault.location,
                         fmt::format("{}; if such sizes never occur, {}", warning.fault.message,
                                     all ? fmt::format("add '%assume {}'", formula_text(*all))
                                         : "exclude them with %assume"));
    add_notes(warning.fault, diagnostics_);
  }
}

}  // namespace furl::compiler
