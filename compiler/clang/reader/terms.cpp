#include "clang/reader/terms.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "syntax/arithmetic.hpp"

namespace furl::compiler::reader {
namespace {

using Kind = Expr::Kind;

// Inlining repeats arguments, so that nested calls grow exponentially.
constexpr int max_nodes = 600;
constexpr int max_depth = 64;

int count_nodes(const Expr& expr) {
  int count = 1;
  for (const Expr& operand : expr.operands) count += count_nodes(operand);
  return count;
}

template <typename... Terms>
Term node(Kind kind, Operator op, Terms... operands) {
  if (!(operands && ...)) return {};
  Expr expr;
  expr.kind = kind;
  expr.op = op;
  expr.depth = 1 + std::max({operands->depth...});
  (expr.operands.push_back(std::move(*operands)), ...);
  if (expr.depth > max_depth || count_nodes(expr) > max_nodes) return {};
  return expr;
}

bool is_mask(const Term& term) {
  return is_constant(term) && term->value >= 0 && !looks_wide(*term) &&
         std::has_single_bit(static_cast<std::uint64_t>(term->value) + 1);
}

}  // namespace

Expr integer(std::int64_t value) {
  Expr expr;
  expr.value = value;
  return expr;
}

Expr leaf(Kind kind, std::string text, Scope scope) {
  Expr expr;
  expr.kind = kind;
  expr.text = std::move(text);
  expr.scope = scope;
  return expr;
}

Term binary(Operator op, Term left, Term right) {
  if (is_constant(right) && !apply(op, 0, right->value)) return {};  // Undefined for any left side.
  if (!is_constant(left) || !is_constant(right)) {
    return node(Kind::binary, op, std::move(left), std::move(right));
  }
  const std::optional<std::int64_t> result = apply(op, left->value, right->value);
  return result ? Term(integer(*result)) : Term();
}

Term choice(Term condition, Term then, Term otherwise) {
  if (is_constant(condition)) return condition->value != 0 ? std::move(then) : std::move(otherwise);
  return node(Kind::choice, Operator::add, std::move(condition), std::move(then),
              std::move(otherwise));
}

Term negated(Term operand) {
  if (is_constant(operand)) return binary(Operator::subtract, integer(0), std::move(operand));
  return node(Kind::negate, Operator::add, std::move(operand));
}

Term truth(Term operand) {
  if (operand && is_boolean(*operand)) return operand;
  return binary(Operator::not_equal, std::move(operand), integer(0));
}

Term bit_and(Term left, Term right) {
  if (!left || !right) return {};
  if (is_constant(left) && is_constant(right)) return integer(left->value & right->value);
  if (is_boolean(*left) || is_boolean(*right)) {
    const auto lowest_bit = [](const Expr& side) {
      return is_boolean(side) ? side : binary(Operator::remainder, side, integer(2));
    };
    return binary(Operator::logical_and, lowest_bit(*left), lowest_bit(*right));
  }
  if (is_mask(left)) std::swap(left, right);
  if (!is_mask(right)) return {};
  // `%` keeps the sign, and `&` does not.
  const Expr modulus = integer(right->value + 1);
  Term positive = binary(Operator::add, binary(Operator::remainder, left, modulus), modulus);
  return binary(Operator::remainder, std::move(positive), modulus);
}

Term bit_or(Term left, Term right) {
  if (is_constant(left) && is_constant(right)) return integer(left->value | right->value);
  if (!left || !right || !is_boolean(*left) || !is_boolean(*right)) return {};
  return binary(Operator::logical_or, std::move(left), std::move(right));
}

bool is_constant(const Term& term) { return term && term->kind == Kind::integer; }

bool holds_cpp(const Expr& expr) {
  return expr.kind == Kind::string || std::ranges::any_of(expr.operands, holds_cpp);
}

bool is_boolean(const Expr& expr) {
  if (expr.kind == Kind::integer) return expr.value == 0 || expr.value == 1;
  if (expr.kind == Kind::choice)
    return is_boolean(expr.operands[1]) && is_boolean(expr.operands[2]);
  return expr.kind == Kind::binary && expr.op >= Operator::less && expr.op != Operator::bit_xor;
}

bool looks_wide(const Expr& expr) {
  if (expr.kind == Kind::integer) return !std::in_range<int>(expr.value);
  if (expr.kind == Kind::binary && expr.operands.size() == 2) {
    const auto exceeds = [](const Expr& side, int limit) {
      return side.kind == Kind::integer && (side.value > limit || side.value < -limit);
    };
    const Expr& right = expr.operands[1];
    constexpr int bits = std::numeric_limits<short>::digits + 1;
    if (expr.op == Operator::shift_left && exceeds(right, bits)) return true;
    const bool scales = exceeds(expr.operands[0], 1 << bits) || exceeds(right, 1 << bits);
    if (expr.op == Operator::multiply && scales) return true;
  }
  return std::ranges::any_of(expr.operands, looks_wide);
}

}  // namespace furl::compiler::reader
