// Turns the bounds, conditions and subscripts of a function of loops into formulas.
#pragma once

#include <utility>

#include "analysis/expression.hpp"
#include "clang/reader/loops/scope.hpp"
#include "clang/reader/terms.hpp"

namespace furl::compiler::reader {

inline bool depends_on_loops(const Expr& formula) {
  return formula.scope == Scope::local || std::ranges::any_of(formula.operands, depends_on_loops);
}

inline Expr is_zero(const Expr& formula) {
  return is_constant(formula) ? integer(formula.value == 0 ? 1 : 0) : opposite(formula);
}

class LoopFormulas {
 public:
  explicit LoopFormulas(LoopScope& scope) : scope_(scope) {}

  /// Off while a formula is read at values that the program may not reach.
  bool records_limits = true;

  Expr value(const clang::Expr& written) {
    const clang::Expr& expr = *written.IgnoreParens();
    if (!expr.getType()->isIntegralOrEnumerationType()) {
      refuse(expr, "bounds, conditions and subscripts must be made of integers");
    }
    if (clang::Expr::EvalResult known; expr.EvaluateAsInt(known, scope_.context)) {
      const llvm::APSInt& number = known.Val.getInt();
      if (number.isSigned() ? !number.isSignedIntN(32) : !number.isIntN(31)) {
        refuse(expr, "this constant does not fit an int");
      }
      return integer(number.getExtValue());
    }
    Term term = structure(expr);
    if (!term) refuse(expr, "this formula is not affine, or is too large");
    return std::move(*term);
  }

  /// Records that `number` has to fit `type`. Signed types from `int` up are taken to be wide
  /// enough.
  void limit(const Expr& number, clang::QualType type, clang::SourceRange where, bool may_fall) {
    const bool is_signed = type->isSignedIntegerOrEnumerationType();
    const unsigned bits = scope_.context.getIntWidth(type);
    if (!records_limits || (is_signed && bits >= 32)) return;
    const auto require = [&](Operator op, std::int64_t bound) {
      const Term condition = binary(op, number, integer(bound));
      if (!condition) throw Refused{where, "this formula is too large"};
      scope_.nest.limits.push_back({scope_.levels, *condition,
                                    type.getUnqualifiedType().getAsString(), scope_.locate(where)});
    };
    const std::int64_t end = bits > 32 ? 0 : std::int64_t{1} << (is_signed ? bits - 1 : bits);
    if (may_fall) require(Operator::greater_equal, is_signed ? -end : 0);
    if (end != 0) require(Operator::less, end);
  }

 private:
  Term structure(const clang::Expr& expr) {
    using llvm::dyn_cast;
    if (const auto* full = dyn_cast<clang::FullExpr>(&expr)) return value(*full->getSubExpr());
    if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(&expr)) {
      return value(*temporary->getSubExpr());
    }
    if (const auto* list = dyn_cast<clang::InitListExpr>(&expr)) return value(*list->getInit(0));
    if (const auto* cast = dyn_cast<clang::CastExpr>(&expr)) return conversion(*cast);
    if (const auto* op = dyn_cast<clang::UnaryOperator>(&expr)) return unary(*op);
    if (const auto* op = dyn_cast<clang::BinaryOperator>(&expr)) return operation(*op);
    if (const auto* op = dyn_cast<clang::ConditionalOperator>(&expr)) {
      const Expr condition = value(*op->getCond());
      const Term then = where(condition, *op->getTrueExpr());
      return choice(condition, then, where(is_zero(condition), *op->getFalseExpr()));
    }
    if (const auto* call = dyn_cast<clang::CallExpr>(&expr); call != nullptr && is_extreme(*call)) {
      return extreme(*call);
    }
    const Variable* const variable = scope_.variable_of(expr);
    if (variable == nullptr || variable->kind == Variable::Kind::parameter) return size(expr);
    return variable->kind == Variable::Kind::loop ? variable->formula : local(*variable);
  }

  Expr where(const Expr& condition, const clang::Expr& expr) {
    scope_.levels.push_back({condition});
    Expr result = value(expr);
    scope_.levels.pop_back();
    return result;
  }

  Expr local(const Variable& variable) {
    if (!variable.is_unconditional) return value(*variable.declaration->getInit());
    Nest::Levels levels = std::exchange(scope_.levels, {});
    Expr result = value(*variable.declaration->getInit());
    scope_.levels = std::move(levels);
    return result;
  }

  /// A parameter, or a member of one.
  Expr size(const clang::Expr& expr) {
    std::string members;
    const clang::Expr* root = &expr;
    while (const auto* member = llvm::dyn_cast<clang::MemberExpr>(root)) {
      const std::string name = member->getMemberDecl()->getNameAsString();
      if (member->isArrow() || member->hasQualifier() || name.empty()) break;
      members.insert(0, "." + name);
      root = member->getBase()->IgnoreParenImpCasts();
    }
    const Variable* const variable = scope_.variable_of(*root);
    if (variable == nullptr || variable->kind != Variable::Kind::parameter ||
        expr.getType().isVolatileQualified()) {
      refuse(expr,
             "this may depend on data: bounds, conditions and subscripts can use only loop "
             "variables, constants, and the function's parameters and their members");
    }
    Expr name = leaf(Expr::Kind::name, variable->name, Scope::global);
    name.members = members;
    const bool is_unsigned = expr.getType()->isUnsignedIntegerType() &&
                             !expr.getType()->isEnumeralType() && !expr.getType()->isBooleanType();
    if (expr.getType()->isBooleanType()) scope_.nest.boolean_sizes.push_back(name);
    if (is_unsigned) scope_.nest.unsigned_sizes.push_back(name);
    if (is_unsigned || as_collection(root->getType())) scope_.nest.natural_sizes.push_back(name);
    return name;
  }

  Term conversion(const clang::CastExpr& cast) {
    const clang::QualType from = cast.getSubExpr()->getType();
    Expr operand = value(*cast.getSubExpr());
    switch (cast.getCastKind()) {
      case clang::CK_IntegralToBoolean:
        return truth(operand);
      case clang::CK_IntegralCast:
        if (!always_fits(from, cast.getType())) {
          limit(operand, cast.getType(), cast.getSourceRange(),
                from->isSignedIntegerOrEnumerationType());
        }
        return operand;
      case clang::CK_LValueToRValue:
      case clang::CK_NoOp:
        return operand;
      default:
        return {};
    }
  }

  [[nodiscard]] bool always_fits(clang::QualType from, clang::QualType to) const {
    return from->isUnsignedIntegerOrEnumerationType() &&
           scope_.context.getIntWidth(from) < scope_.context.getIntWidth(to);
  }

  Term unary(const clang::UnaryOperator& op) {
    if (op.isIncrementDecrementOp()) refuse(op, "a formula cannot assign to a variable");
    if (op.getOpcode() == clang::UO_Deref) return size(op);
    const Expr operand = value(*op.getSubExpr());
    if (op.getOpcode() == clang::UO_Plus) return operand;
    if (op.getOpcode() == clang::UO_LNot) return is_zero(operand);
    Term result = op.getOpcode() == clang::UO_Minus ? negated(operand) : Term();
    if (result) limit(*result, op.getType(), op.getSourceRange(), true);
    return result;
  }

  static std::optional<Operator> operator_of(clang::BinaryOperatorKind kind) {
    using enum Operator;
    using namespace clang;
    const std::map<BinaryOperatorKind, Operator> all{
        {BO_Mul, multiply}, {BO_Div, divide},     {BO_Rem, remainder},    {BO_Add, add},
        {BO_Sub, subtract}, {BO_Shl, shift_left}, {BO_Shr, shift_right},  {BO_LT, less},
        {BO_GT, greater},   {BO_LE, less_equal},  {BO_GE, greater_equal}, {BO_EQ, equal},
        {BO_NE, not_equal}};
    return all.contains(kind) ? std::optional(all.at(kind)) : std::nullopt;
  }

  Term operation(const clang::BinaryOperator& op) {
    if (op.isAssignmentOp()) refuse(op, "a formula cannot assign to a variable");
    const Expr left = value(*op.getLHS());
    if (op.getOpcode() == clang::BO_LAnd) {
      return binary(Operator::logical_and, left, where(left, *op.getRHS()));
    }
    if (op.getOpcode() == clang::BO_LOr) {
      return binary(Operator::logical_or, left, where(is_zero(left), *op.getRHS()));
    }
    const Expr right = value(*op.getRHS());
    if (op.getOpcode() == clang::BO_And) return bit_and(left, right);
    const std::optional<Operator> plain = operator_of(op.getOpcode());
    if (!plain) return {};
    Term result = *plain == Operator::multiply                ? product(op, left, right)
                  : op.isMultiplicativeOp() || op.isShiftOp() ? scaled(op, *plain, left, right)
                                                              : binary(*plain, left, right);
    const bool may_grow =
        op.isAdditiveOp() || *plain == Operator::multiply || *plain == Operator::shift_left;
    if (result && may_grow) {
      limit(*result, op.getType(), op.getSourceRange(), *plain == Operator::subtract);
    }
    return result;
  }

  static Term product(const clang::Expr& expr, const Expr& left, const Expr& right) {
    const bool varies = depends_on_loops(left) || depends_on_loops(right);
    if (varies && !is_constant(left) && !is_constant(right)) {
      refuse(expr, "this is not affine: a loop variable can be multiplied only by a constant");
    }
    return binary(Operator::multiply, left, right);
  }

  /// A division, a remainder or a shift.
  Term scaled(const clang::Expr& expr, Operator op, const Expr& left, const Expr& right) {
    if (is_constant(right)) {
      if (right.value >= 0 || op > Operator::remainder) return binary(op, left, right);
      const Term mirrored = binary(op, left, integer(-right.value));
      return op == Operator::divide ? negated(mirrored) : mirrored;
    }
    if (depends_on_loops(left) || depends_on_loops(right)) {
      refuse(expr, "this is not affine: its right side is not a constant");
    }
    // The graph works it out wherever it likes, so the function must not rely on a guard.
    if (scope_.levels.empty()) always_evaluated_.insert(&expr);
    if (!always_evaluated_.contains(&expr)) {
      refuse(expr, "a division or shift by a variable must stand outside all loops and conditions");
    }
    return binary(op, left, right);
  }

  static bool is_extreme(const clang::CallExpr& call) {
    const clang::FunctionDecl* const callee = call.getDirectCallee();
    return callee != nullptr && callee->isInStdNamespace() &&
           contains({"min", "max"}, callee->getNameAsString());
  }

  Term extreme(const clang::CallExpr& call) {
    std::vector<const clang::Expr*> operands(call.arg_begin(), call.arg_end());
    if (const auto* list = llvm::dyn_cast<clang::CXXStdInitializerListExpr>(operands[0])) {
      const auto* items = llvm::dyn_cast<clang::InitListExpr>(list->getSubExpr()->IgnoreImplicit());
      if (operands.size() != 1 || items == nullptr) return {};
      operands.assign(items->inits().begin(), items->inits().end());
    } else if (operands.size() != 2) {
      return {};
    }
    const bool is_min = call.getDirectCallee()->getName() == "min";
    Term best;
    for (const clang::Expr* const operand : operands) {
      const Expr next = value(*operand);
      const Term keeps = binary(is_min ? Operator::less : Operator::greater, best, next);
      best = operand == operands[0] ? next : choice(keeps, best, next);
    }
    return best;
  }

  LoopScope& scope_;
  std::set<const clang::Expr*> always_evaluated_;
};

}  // namespace furl::compiler::reader
