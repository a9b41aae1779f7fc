// Finds the formula for an expression.
#pragma once

#include "clang/reader/lifter.hpp"

namespace furl::compiler::reader {

/// What `node` only wraps, copies or reads, or null.
inline const clang::Expr* wrapped_by(const clang::Expr& node) {
  if (node.IgnoreParens() != &node) return node.IgnoreParens();
  if (const auto* full = llvm::dyn_cast<clang::FullExpr>(&node)) return full->getSubExpr();
  if (const auto* temporary = llvm::dyn_cast<clang::MaterializeTemporaryExpr>(&node)) {
    return temporary->getSubExpr();
  }
  if (const auto* given = llvm::dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&node)) {
    return given->getReplacement();
  }
  if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(&node)) {
    return list->getNumInits() == 1 && list->getType()->isScalarType() ? list->getInit(0) : nullptr;
  }
  if (const auto* copy = llvm::dyn_cast<clang::CXXConstructExpr>(&node)) {
    const clang::CXXConstructorDecl* how = copy->getConstructor();
    return how->isCopyOrMoveConstructor() && how->isTrivial() ? copy->getArg(0) : nullptr;
  }
  if (const auto* call = llvm::dyn_cast<clang::CXXMemberCallExpr>(&node)) {
    const clang::Expr* object = call->getImplicitObjectArgument();
    const bool converts = llvm::isa_and_nonnull<clang::CXXConversionDecl>(call->getMethodDecl());
    return converts && is_unknown(object->getType()) ? object : nullptr;
  }
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node);
  if (cast == nullptr) return nullptr;
  const clang::CastKind kind = cast->getCastKind();
  const bool keeps = kind == clang::CK_LValueToRValue || kind == clang::CK_NoOp ||
                     kind == clang::CK_UserDefinedConversion;
  // The prelude's collections have their members from the unknown type.
  const bool finds_member =
      kind == clang::CK_UncheckedDerivedToBase &&
      is_unknown(cast->getType()->isPointerType() ? cast->getType()->getPointeeType()
                                                  : cast->getType());
  return keeps || finds_member ? cast->getSubExpr() : nullptr;
}

/// The integer that `expression` is, or that it becomes if its type is unknown.
inline Term Lifter::value(const clang::Expr* expression, const Variables& variables) {
  if (expression == nullptr || expression->containsErrors()) return {};
  const clang::QualType type = expression->getType();
  if (!is_integer(type) && !is_unknown(type)) return {};
  Term term = --steps_left_ > 0 ? exact(*expression, variables) : Term();
  if (!term) term = opaque(*expression);
  return type->isBooleanType() ? truth(std::move(term)) : term;
}

inline Term Lifter::exact(const clang::Expr& expression, const Variables& variables) {
  const clang::Expr* const node = &expression;
  if (const clang::Expr* inner = wrapped_by(expression)) return value(inner, variables);
  if (Term named = place(node, variables)) return named;
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(node)) {
    return constant(*reference->getDecl());
  }
  if (const auto* conversion = llvm::dyn_cast<clang::CastExpr>(node)) {
    return cast(*conversion, variables);
  }
  if (const auto* operation = llvm::dyn_cast<clang::UnaryOperator>(node)) {
    return unary(*operation, variables);
  }
  if (const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(node)) {
    return arithmetic(operation->getOpcode(), operation->getType(),
                      value(operation->getLHS(), variables), value(operation->getRHS(), variables));
  }
  if (const auto* branch = llvm::dyn_cast<clang::ConditionalOperator>(node)) {
    return choice(value(branch->getCond(), variables), value(branch->getTrueExpr(), variables),
                  value(branch->getFalseExpr(), variables));
  }
  if (const auto* called = llvm::dyn_cast<clang::CallExpr>(node)) return call(*called, variables);
  if (const auto* block = llvm::dyn_cast<clang::StmtExpr>(node)) {
    return block_value(*block, variables);
  }
  // The size of a class may depend on members whose types are unknown.
  const auto* size = llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(node);
  const bool is_literal =
      size != nullptr
          ? llvm::isa<clang::BuiltinType>(size->getTypeOfArgument().getTypePtr())
          : llvm::isa<clang::IntegerLiteral, clang::CharacterLiteral, clang::CXXBoolLiteralExpr>(
                node);
  clang::Expr::EvalResult result;
  if (!is_literal || !node->EvaluateAsInt(result, context_)) return {};
  const llvm::APSInt& number = result.Val.getInt();
  return number.isRepresentableByInt64() ? Term(integer(number.getExtValue())) : Term();
}

/// A variable's value, or a name with its members, whatever its type.
inline Term Lifter::place(const clang::Expr* expression, const Variables& variables) {
  while (const clang::Expr* inner = wrapped_by(*expression)) {
    // All unknown types are one to Clang, but a cast among them changes what the members are.
    if (llvm::isa<clang::ExplicitCastExpr>(expression)) return {};
    expression = inner;
  }
  if (const clang::VarDecl* variable = variable_named(expression)) {
    if (const auto known = variables.find(variable); known != variables.end()) return known->second;
    const std::string name = variable->getNameAsString();
    if (is_local(*variable)) return leaf(Expr::Kind::name, name, Scope::local);
    if (is_in(*variable, unit_names::graph)) return leaf(Expr::Kind::name, name, Scope::global);
  }
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression);
  if (member == nullptr || member->hasQualifier()) return {};
  const clang::ValueDecl* const field = member->getMemberDecl();
  const auto* owner = llvm::dyn_cast<clang::RecordDecl>(field->getDeclContext());
  if (owner == nullptr || field->getIdentifier() == nullptr) return {};
  const bool is_guessed = owner->getName() == unit_names::unknown_type;
  if (!is_guessed && !transcript_.trusts(*field)) return {};

  const clang::Expr* object = member->getBase();
  const auto* arrow = llvm::dyn_cast<clang::CXXOperatorCallExpr>(object);
  if (arrow != nullptr && arrow->getOperator() == clang::OO_Arrow) object = arrow->getArg(0);
  Term chain = place(object, variables);
  if (!chain || chain->kind != Expr::Kind::name) return {};
  chain->members += (member->isArrow() ? "->" : ".") + field->getNameAsString();
  if (is_guessed && is_integer(field->getType())) {
    findings_.guessed_members.insert(chain->text + chain->members);
  }
  return chain;
}

/// The value of a constant, or else the name of what stays the same while the graph runs.
inline Term Lifter::constant(const clang::ValueDecl& declaration) {
  const clang::Expr* initial = nullptr;
  std::int64_t offset = 0;
  bool is_known = false;
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
    if (variable->isLocalVarDeclOrParm()) return {};
    initial = variable->getAnyInitializer(variable);
    is_known = initial != nullptr && variable->getType().isConstQualified() &&
               transcript_.trusts(*variable);
  } else if (const auto* all = llvm::dyn_cast<clang::EnumDecl>(declaration.getDeclContext())) {
    is_known = transcript_.trusts(*all);
    for (const clang::EnumConstantDecl* each : all->enumerators()) {
      if (each->getInitExpr() != nullptr) {
        initial = each->getInitExpr();
        offset = 0;
      }
      if (each == &declaration) break;
      ++offset;
    }
  }
  // Clang's own value might rest on a stand-in.
  if (is_known && !llvm::is_contained(inlined_, &declaration)) {
    inlined_.push_back(&declaration);
    const Term start = initial != nullptr ? value(initial, {}) : integer(0);
    inlined_.pop_back();
    if (is_constant(start)) return binary(Operator::add, start, integer(offset));
  }
  // The members of a template's instances share one name.
  if (declaration.getDeclContext()->isRecord() ||
      llvm::isa<clang::VarTemplateSpecializationDecl>(declaration) ||
      declaration.getParentFunctionOrMethod() != nullptr) {
    return {};
  }
  if (declaration.isImplicit() || is_in(declaration, unit_names::parameters)) return {};
  // In an inlined function, a plain name could be mistaken for one of the graph's.
  return leaf(Expr::Kind::string, "::" + declaration.getQualifiedNameAsString(), Scope::global);
}

inline Term Lifter::cast(const clang::CastExpr& cast, const Variables& variables) {
  const clang::Expr* const operand = cast.getSubExpr();
  if (cast.getCastKind() == clang::CK_IntegralToBoolean) return truth(value(operand, variables));
  if (cast.getCastKind() != clang::CK_IntegralCast) return {};
  return converted(value(operand, variables), operand->getType(), cast.getType());
}

inline Term Lifter::converted(Term term, clang::QualType from, clang::QualType to) const {
  if (!term || !is_integer(to)) return {};
  if (to->isBooleanType()) return truth(std::move(term));
  const unsigned bits = context_.getIntWidth(to);
  const bool is_signed = to->isSignedIntegerOrEnumerationType();
  if (is_constant(term)) {
    const bool fits = is_signed ? llvm::isIntN(bits, term->value)
                                : term->value >= 0 && llvm::isUIntN(bits, term->value);
    return fits ? term : Term();
  }
  const unsigned from_bits = context_.getIntWidth(from);
  const bool widens = is_signed == from->isSignedIntegerOrEnumerationType()
                          ? bits >= from_bits
                          : is_signed && bits > from_bits;
  const bool may_have_wrapped = !from->isSignedIntegerOrEnumerationType() && holds_cpp(*term);
  const bool holds_sizes = is_signed && bits >= 32 && !looks_wide(*term) && !may_have_wrapped;
  return widens || holds_sizes || is_boolean(*term) ? term : Term();
}

inline Term Lifter::unary(const clang::UnaryOperator& operation, const Variables& variables) {
  Term operand = value(operation.getSubExpr(), variables);
  const bool is_signed = operation.getType()->isSignedIntegerType();
  switch (operation.getOpcode()) {
    case clang::UO_Plus:
      return operand;
    case clang::UO_LNot:
      return binary(Operator::equal, std::move(operand), integer(0));
    case clang::UO_Minus:
      return is_signed ? negated(std::move(operand)) : Term();
    case clang::UO_Not:
      return is_signed ? binary(Operator::subtract, integer(-1), std::move(operand)) : Term();
    default:
      return {};
  }
}

/// `type` is that of the result.
inline Term Lifter::arithmetic(clang::BinaryOperatorKind op, clang::QualType type, Term left,
                               Term right) const {
  static const std::map<clang::BinaryOperatorKind, Operator> operators{
      {clang::BO_Mul, Operator::multiply},     {clang::BO_Div, Operator::divide},
      {clang::BO_Rem, Operator::remainder},    {clang::BO_Add, Operator::add},
      {clang::BO_Sub, Operator::subtract},     {clang::BO_Shl, Operator::shift_left},
      {clang::BO_Shr, Operator::shift_right},  {clang::BO_LT, Operator::less},
      {clang::BO_LE, Operator::less_equal},    {clang::BO_GT, Operator::greater},
      {clang::BO_GE, Operator::greater_equal}, {clang::BO_EQ, Operator::equal},
      {clang::BO_NE, Operator::not_equal},     {clang::BO_Xor, Operator::bit_xor},
      {clang::BO_LAnd, Operator::logical_and}, {clang::BO_LOr, Operator::logical_or}};
  if (!is_integer(type)) return {};
  if (op == clang::BO_And) return bit_and(std::move(left), std::move(right));
  if (op == clang::BO_Or) return bit_or(std::move(left), std::move(right));
  if (!operators.contains(op)) return {};
  Term result = binary(operators.at(op), std::move(left), std::move(right));
  if (is_constant(result)) return converted(std::move(result), type, type);
  const bool may_wrap = !type->isSignedIntegerType() || context_.getIntWidth(type) < 32;
  const bool may_leave_range =
      op == clang::BO_Add || op == clang::BO_Sub || op == clang::BO_Mul || op == clang::BO_Shl;
  return may_wrap && may_leave_range ? Term() : result;
}

}  // namespace furl::compiler::reader
