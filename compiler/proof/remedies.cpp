#include "proof/remedies.hpp"

#include <algorithm>

#include "analysis/expression.hpp"

namespace furl::compiler {

Conditions joined(Conditions first, const Conditions& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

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
             return !evidence.works(joined(comfortable, {opposite(half)}));
           });
  });
}

Conditions without_agreement(const std::vector<Convention>& conventions, Conditions settled) {
  for (const Convention& convention : conventions) {
    if (!convention.is_agreement()) settled.push_back(convention.condition);
  }
  return settled;
}

Conditions simple_remedies(const PlainGraph& graph, const SizeSet& sizes) {
  using enum Operator;
  Conditions remedies;
  for (const int setting : sizes) {
    if (graph.sizes[setting].is_arbitrary() || graph.sizes[setting].formula) continue;
    remedies.insert(remedies.begin(), binary(graph.size(setting), greater_equal, number(1)));

    for (const Operator op : {less_equal, less, greater_equal, equal}) {
      for (const int extent : sizes) {
        if (graph.sizes[extent].role != Size::Role::extent) continue;
        remedies.push_back(binary(graph.size(setting), op, graph.size(extent)));
      }
    }
    remedies.push_back(binary(graph.size(setting), equal, number(0)));
  }
  return remedies;
}

std::optional<Expr> find_remedy(const Conditions& candidates, const Conditions& positive,
                                const Conditions& usual, Evidence& evidence) {
  for (const Conditions* const given : {&positive, &usual}) {
    for (const Expr& candidate : candidates) {
      const Conditions all = joined(*given, {candidate});
      if (!evidence.occurs(all) && evidence.works(all)) return candidate;
    }
  }
  return evidence.remedy(usual);
}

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

}  // namespace furl::compiler
