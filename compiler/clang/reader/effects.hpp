// What a piece of C++ reads and changes, as far as its tree shows.
#pragma once

#include <clang/AST/ExprCXX.h>

#include <algorithm>
#include <set>

#include "syntax/spelling.hpp"

namespace furl::compiler::reader {

/// Whether `test` holds of `node` or of anything in it.
template <typename Test>
bool any_part(const clang::Stmt* node, const Test& test) {
  if (node == nullptr) return false;
  if (test(*node)) return true;
  for (const clang::Stmt* child : node->children()) {
    if (any_part(child, test)) return true;
  }
  return false;
}

inline const clang::VarDecl* variable_named(const clang::Stmt* node) {
  const auto* reference = llvm::dyn_cast_or_null<clang::DeclRefExpr>(node);
  return reference != nullptr ? llvm::dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
}

/// What an assignment, `++` or `--` changes, or null.
inline const clang::Expr* assigned_by(const clang::Stmt& node) {
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node)) {
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  }
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node)) {
    return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
  }
  const auto* call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&node);
  if (call == nullptr) return nullptr;
  const bool steps =
      call->getOperator() == clang::OO_PlusPlus || call->getOperator() == clang::OO_MinusMinus;
  return call->isAssignmentOp() || steps ? call->getArg(0) : nullptr;
}

/// Whether `place` is all or part of a variable that ends with its function.
inline bool is_automatic(const clang::Expr* place) {
  place = place->IgnoreParenImpCasts();
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(place)) {
    const clang::Expr* array = element->getBase()->IgnoreParenImpCasts();
    return array->getType()->isArrayType() && is_automatic(array);
  }
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(place)) {
    return !member->isArrow() && is_automatic(member->getBase());
  }
  const clang::VarDecl* variable = variable_named(place);
  return variable != nullptr && variable->hasLocalStorage() &&
         !variable->getType()->isReferenceType();
}

/// Whether running `code` twice may be seen to give two results. Formulas must be pure, so a
/// function whose body is out of sight is taken to be.
inline bool is_impure(const clang::Stmt* code, std::set<const clang::Stmt*>& seen) {
  if (!seen.insert(code).second) return false;
  return any_part(code, [&](const clang::Stmt& node) {
    if (const clang::Expr* place = assigned_by(node)) return !is_automatic(place);
    const auto* expression = llvm::dyn_cast<clang::Expr>(&node);
    if (expression != nullptr && !expression->getType().isNull() &&
        expression->getType().isVolatileQualified()) {
      return true;
    }
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node)) {
      return call->getDirectCallee() != nullptr &&
             is_impure(call->getDirectCallee()->getBody(), seen);
    }
    const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&node);
    if (reference == nullptr) return false;
    const clang::VarDecl* variable = variable_named(reference);
    if (variable != nullptr && variable->isStaticLocal()) {
      return !variable->getType().isConstant(variable->getASTContext());
    }
    return contains({"rand", "rand_r", "random", "drand48", "lrand48", "time", "clock"},
                    reference->getDecl()->getNameAsString());
  });
}

inline bool is_impure(const clang::Stmt* code) {
  std::set<const clang::Stmt*> seen;
  return is_impure(code, seen);
}

}  // namespace furl::compiler::reader
