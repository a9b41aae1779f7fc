#include "analysis/isl/affine.hpp"

#include <algorithm>

#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

std::optional<long> as_constant(const isl::pw_aff& value) {
  if (!value.isa_aff() || !value.as_aff().is_cst()) return std::nullopt;
  const isl::val constant = value.as_aff().constant_val();
  if (constant.abs().gt(isl::val(value.ctx(), 1L << 40))) return std::nullopt;
  return constant.num_si();
}

isl::set nonzero(const isl::pw_aff& value) {
  return isl::manage(isl_pw_aff_non_zero_set(value.copy()));
}

bool is_logic(const Expr& expr) {
  if (expr.kind == Expr::Kind::logical_not) return true;
  return expr.kind == Expr::Kind::binary && expr.op >= Operator::less &&
         expr.op != Operator::bit_xor;
}

bool has_cpp(const Expr& expr) {
  return is_cpp(expr) || std::ranges::any_of(expr.operands, has_cpp);
}

}  // namespace

AffineScope::AffineScope(const IslContext& context, const Program& program, Spell spell, Use use)
    : context_(context), program_(program), spell_(std::move(spell)), use_(use) {}

const Expr& AffineScope::plain(const Expr& expr) const {
  return use_ != Use::loops && expr.lifted && !has_cpp(*expr.lifted) ? *expr.lifted : expr;
}

// One parameter for all of `N / 2` gives shorter loops than a division would.
bool AffineScope::stays_whole(const Expr& expr) const {
  return use_ != Use::proofs && is_free(expr);
}

bool AffineScope::is_free(const Expr& expr) const {
  if (&plain(expr) != &expr) return is_free(plain(expr));
  if (is_cpp(expr)) return bound_.empty();
  if (expr.kind == Expr::Kind::name) {
    return expr.scope == Scope::global || !bound_.contains(expr.text);
  }
  return std::ranges::all_of(expr.operands, [&](const Expr& operand) { return is_free(operand); });
}

bool AffineScope::may_trap(const Expr& expr) const {
  if (use_ == Use::proofs) return false;
  if (&plain(expr) != &expr) return may_trap(plain(expr));
  const bool divides = expr.kind == Expr::Kind::binary &&
                       (expr.op == Operator::divide || expr.op == Operator::remainder);
  if (is_cpp(expr) || (divides && expr.operands[1].kind != Expr::Kind::integer)) return true;
  if (expr.members.find("->") != std::string::npos) {
    // A collection is known not to be null before any formula runs.
    const int global = index_of(program_.globals, expr.text);
    return global < 0 || program_.globals[global].dimensions == 0;
  }
  return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return may_trap(operand); });
}

AffineScope::Value AffineScope::value(const Expr& expr) const {
  if (&plain(expr) != &expr) return value(plain(expr));
  if (Value affine = structure(expr)) return affine;
  if (!is_free(expr)) return std::nullopt;
  return context_.parameter(spell_(expr));
}

AffineScope::Value AffineScope::structure(const Expr& expr) const {
  if (is_logic(expr)) {
    const Set holds = logic(expr);
    return holds ? Value(holds->indicator_function()) : std::nullopt;
  }
  switch (expr.kind) {
    case Expr::Kind::integer:
      return context_.constant(expr.value);
    case Expr::Kind::name:
      return is_free(expr) ? std::nullopt : bound_.at(expr.text);
    case Expr::Kind::negate: {
      const Value operand = value(expr.operands[0]);
      return operand ? Value(operand->neg()) : std::nullopt;
    }
    case Expr::Kind::binary:
      return arithmetic(expr);
    case Expr::Kind::choice: {
      if (stays_whole(expr) || may_trap(expr.operands[1]) || may_trap(expr.operands[2])) {
        return std::nullopt;
      }
      const Set holds = condition(expr.operands[0]);
      const Value then = value(expr.operands[1]);
      const Value otherwise = value(expr.operands[2]);
      if (!holds || !then || !otherwise) return std::nullopt;
      return holds->indicator_function().cond(*then, *otherwise);
    }
    default:
      return std::nullopt;
  }
}

AffineScope::Value AffineScope::arithmetic(const Expr& expr) const {
  const Value left = value(expr.operands[0]);
  const Value right = value(expr.operands[1]);
  if (!left || !right) return std::nullopt;
  if (expr.op == Operator::add) return left->add(*right);
  if (expr.op == Operator::subtract) return left->sub(*right);
  const std::optional<long> constant = as_constant(*right);
  if (expr.op == Operator::multiply) {
    return constant || as_constant(*left) ? Value(left->mul(*right)) : std::nullopt;
  }
  if (!constant || *constant <= 0 || (stays_whole(expr) && !as_constant(*left)))
    return std::nullopt;
  // C's division truncates.
  if (expr.op == Operator::divide) return left->tdiv_q(*right);
  if (expr.op == Operator::remainder) return left->tdiv_r(*right);
  if (*constant > 40) return std::nullopt;
  if (expr.op == Operator::shift_left) return left->scale(1L << *constant);
  if (expr.op == Operator::shift_right) return left->scale_down(1L << *constant).floor();
  return std::nullopt;
}

AffineScope::Value AffineScope::quotient_of(const Expr& expr) const {
  const bool is_remainder = expr.kind == Expr::Kind::binary && expr.op == Operator::remainder;
  if (!is_remainder || !arithmetic(expr)) return std::nullopt;
  return value(expr.operands[0])->tdiv_q(*value(expr.operands[1]));
}

AffineScope::Set AffineScope::logic(const Expr& expr) const {
  if (expr.kind == Expr::Kind::logical_not) {
    const Set holds = condition(expr.operands[0]);
    return holds ? Set(holds->complement()) : std::nullopt;
  }
  if (expr.op == Operator::logical_and || expr.op == Operator::logical_or) {
    if (may_trap(expr.operands[1])) return std::nullopt;
    const Set left = condition(expr.operands[0]);
    const Set right = condition(expr.operands[1]);
    if (!left || !right) return std::nullopt;
    return expr.op == Operator::logical_and ? left->intersect(*right) : left->unite(*right);
  }
  const Value left = value(expr.operands[0]);
  const Value right = value(expr.operands[1]);
  if (!left || !right) return std::nullopt;
  switch (expr.op) {
    case Operator::less:
      return left->lt_set(*right);
    case Operator::less_equal:
      return left->le_set(*right);
    case Operator::greater:
      return left->gt_set(*right);
    case Operator::greater_equal:
      return left->ge_set(*right);
    case Operator::equal:
      return left->eq_set(*right);
    default:
      return left->ne_set(*right);
  }
}

AffineScope::Set AffineScope::condition(const Expr& expr) const {
  if (is_logic(expr) && !stays_whole(expr)) return logic(expr);
  const Value number = value(expr);
  return number ? Set(nonzero(*number)) : std::nullopt;
}

std::optional<long> AffineScope::step_of(const Expr& range) const {
  if (range.operands.size() < 3) return 1;
  const Value step = value(range.operands[2]);
  const std::optional<long> constant = step ? as_constant(*step) : std::nullopt;
  return constant == 0 ? std::nullopt : constant;
}

AffineScope::Set AffineScope::contains(const Expr& values, const isl::pw_aff& variable) const {
  if (values.kind != Expr::Kind::range) {
    const Value only = value(values);
    return only ? Set(variable.eq_set(*only)) : std::nullopt;
  }
  const Value first = value(values.operands[0]);
  const Value last = value(values.operands[1]);
  const std::optional<long> step = step_of(values);
  if (!first || !last || !step) return std::nullopt;
  const isl::set within = *step > 0 ? variable.ge_set(*first).intersect(variable.le_set(*last))
                                    : variable.le_set(*first).intersect(variable.ge_set(*last));
  return within.intersect(variable.sub(*first).mod(std::abs(*step)).eq_set(context_.constant(0)));
}

AffineScope::Set AffineScope::is_not_empty(const Expr& values) const {
  if (values.kind != Expr::Kind::range) return context_.universe();
  const Value first = value(values.operands[0]);
  return first ? contains(values, *first) : std::nullopt;
}

}  // namespace furl::compiler
