#include "clang/reader/terms.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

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

__extension__ using Wide = __int128;

Wide apply(Operator op, Wide a, Wide b) {
  switch (op) {
    case Operator::multiply:
      return a * b;
    case Operator::divide:
      return a / b;
    case Operator::remainder:
      return a % b;
    case Operator::add:
      return a + b;
    case Operator::subtract:
      return a - b;
    case Operator::shift_left:
      return a << b;
    case Operator::shift_right:
      return a >> b;
    case Operator::less:
      return a < b;
    case Operator::less_equal:
      return a <= b;
    case Operator::greater:
      return a > b;
    case Operator::greater_equal:
      return a >= b;
    case Operator::equal:
      return a == b;
    case Operator::not_equal:
      return a != b;
    case Operator::bit_xor:
      return a ^ b;
    case Operator::logical_and:
      return a != 0 && b != 0;
    case Operator::logical_or:
      return a != 0 || b != 0;
  }
  return 0;
}

bool is_undefined(Operator op, std::int64_t right) {
  if (op == Operator::divide || op == Operator::remainder) return right == 0;
  return (op == Operator::shift_left || op == Operator::shift_right) && (right < 0 || right > 62);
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
  if (is_constant(right) && is_undefined(op, right->value)) return {};
  if (!is_constant(left) || !is_constant(right)) {
    return node(Kind::binary, op, std::move(left), std::move(right));
  }
  const Wide result = apply(op, left->value, right->value);
  const auto narrow = static_cast<std::int64_t>(result);
  return narrow == result ? Term(integer(narrow)) : Term();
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
