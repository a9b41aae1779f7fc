#include "infer/conditions.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/isl/from_isl.hpp"
#include "infer/edge_model.hpp"

namespace furl::compiler::infer {
namespace {

constexpr Operator both = Operator::logical_and;

/// isl knows no `!=`, and gives `a < b || a > b` for it.
Expr shorter_of_opposites(Expr direct, const isl::set& wanted, const isl::set& known) {
  constexpr int short_enough = 5;  // As in `j == k+1`.
  if (size_of(direct) <= short_enough) return direct;
  Expr other = opposite(draft_condition(known.subtract(wanted).coalesce(), known));
  return size_of(other) < size_of(direct) ? std::move(other) : std::move(direct);
}

/// isl gives `(a && b) || (a && c)`, and this `a` and `b || c`.
std::vector<Expr> factored(const AffineScope& drafts, const isl::set& wanted, isl::set known) {
  std::vector<Expr> conditions;
  Expr rest = draft_condition(wanted, known);
  if (is_binary(rest, Operator::logical_or)) {
    for (Expr& part : split(split(rest, Operator::logical_or).front(), both)) {
      const isl::set holds = required(drafts.condition(part));
      if (!wanted.is_subset(holds)) continue;
      known = known.intersect(holds).coalesce();
      conditions.push_back(std::move(part));
    }
    if (known.is_subset(wanted)) return conditions;
    if (!conditions.empty()) rest = draft_condition(wanted, known);
  }
  for (Expr& part : split(shorter_of_opposites(std::move(rest), wanted, known), both)) {
    conditions.push_back(std::move(part));
  }
  return conditions;
}

}  // namespace

std::vector<Expr> conditions_for(const AffineScope& drafts, const isl::set& wanted,
                                 const isl::set& known) {
  if (known.is_subset(wanted)) return {};
  const isl::set expected = wanted.intersect(known).coalesce();
  const auto are_exact = [&](const std::vector<Expr>& conditions) {
    isl::set passed = known;
    for (const Expr& part : conditions) passed = passed.intersect(required(drafts.condition(part)));
    return passed.is_equal(expected);
  };
  std::vector<Expr> conditions = factored(drafts, expected, known);
  if (!are_exact(conditions)) throw TooIntricate{};
  for (std::ptrdiff_t i = std::ssize(conditions) - 1; i >= 0 && conditions.size() > 1; --i) {
    std::vector<Expr> fewer = conditions;
    fewer.erase(fewer.begin() + i);
    if (are_exact(fewer)) conditions = std::move(fewer);
  }
  return conditions;
}

}  // namespace furl::compiler::infer
