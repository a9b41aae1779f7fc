#include "proof/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"
#include "proof/remedies.hpp"

namespace furl::compiler {
namespace {

constexpr unsigned long operations_for_conventions = 1'000'000;

void add_notes(const Fault& fault, Diagnostics& diagnostics) {
  for (const Diagnostic& note : fault.notes) diagnostics.note(note.location, note.message);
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
  const Conditions usual = conditions_of(conventions);
  const bool reads_cpp =
      std::ranges::any_of(claim.reads.sizes, [&](int size) { return graph_.sizes[size].is_cpp(); });
  std::optional<Witness> witness = evidence.unavoidable(usual);
  // A look-ahead so long that there are no edges is no way out, if it is the only one.
  if (!witness && !reads_cpp && evidence.occurs(usual) && !evidence.works({}))
    witness = evidence.witness(usual);
  if (witness) {
    if (claim.is_binding && !claim.is_about_order() && evidence.works({})) {
      witness->fault.add_note({}, "other sizes work; if only those are meant, say so with %assume");
    }
    report(claim, with_sizes(graph_, claim, *witness), diagnostics_);
    return Verdict::fails;
  }
  if (!evidence.occurs(suggestions())) return Verdict::holds_if_assumed;
  if (reads_cpp && evidence.occurs(joined(suggestions(), usual))) return Verdict::unknown;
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
