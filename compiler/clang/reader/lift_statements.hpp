// Follows every path through a function, with a formula for the value of each variable.
#pragma once

#include "clang/reader/lifter.hpp"

namespace furl::compiler::reader {

inline Term Lifter::run(Statements pending, Variables variables) {
  while (!pending.empty() && --steps_left_ > 0) {
    const clang::Stmt* const next = pending.back();
    pending.pop_back();
    if (next == nullptr) continue;
    if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(next)) {
      pending.insert(pending.end(), block->body_rbegin(), block->body_rend());
    } else if (const auto* label = llvm::dyn_cast<clang::SwitchCase>(next)) {
      pending.push_back(label->getSubStmt());
    } else if (llvm::isa<clang::BreakStmt>(next)) {
      while (!pending.empty() && pending.back() != nullptr) pending.pop_back();
    } else if (const auto* result = llvm::dyn_cast<clang::ReturnStmt>(next)) {
      return value(result->getRetValue(), variables);
    } else if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(next)) {
      return run_if(*branch, pending, variables);
    } else if (const auto* cases = llvm::dyn_cast<clang::SwitchStmt>(next)) {
      return run_switch(*cases, pending, variables);
    } else if (!perform(*next, variables)) {
      break;
    }
  }
  return {};
}

inline Term Lifter::run_if(const clang::IfStmt& branch, const Statements& rest,
                           const Variables& variables) {
  if (branch.getInit() != nullptr || branch.getConditionVariable() != nullptr) return {};
  const auto take = [&](const clang::Stmt* side) {
    Statements pending = rest;
    if (side != nullptr) pending.push_back(side);
    return run(std::move(pending), variables);
  };
  Term condition = value(branch.getCond(), variables);
  if (!condition) return {};
  if (is_constant(condition))
    return take(condition->value != 0 ? branch.getThen() : branch.getElse());
  Term then = take(branch.getThen());
  if (!then) return {};
  return choice(std::move(condition), std::move(then), take(branch.getElse()));
}

inline Term Lifter::run_switch(const clang::SwitchStmt& branch, Statements rest,
                               const Variables& variables) {
  const auto* block = llvm::dyn_cast_or_null<clang::CompoundStmt>(branch.getBody());
  if (block == nullptr || branch.getInit() != nullptr || branch.getConditionVariable() != nullptr) {
    return {};
  }
  rest.push_back(nullptr);
  Statements by_default = rest;
  std::map<const clang::SwitchCase*, Statements> entries;
  for (const clang::Stmt* statement : llvm::reverse(block->body())) {
    rest.push_back(statement);
    for (const auto* label = llvm::dyn_cast<clang::SwitchCase>(statement); label != nullptr;
         label = llvm::dyn_cast<clang::SwitchCase>(label->getSubStmt())) {
      entries[label] = rest;
      if (llvm::isa<clang::DefaultStmt>(label)) by_default = rest;
    }
  }
  const Term subject = value(branch.getCond(), variables);
  Term result = run(by_default, variables);
  for (const clang::SwitchCase* label = branch.getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase()) {
    if (!entries.contains(label)) return {};  // It is inside another statement.
    const auto* one = llvm::dyn_cast<clang::CaseStmt>(label);
    if (one == nullptr) continue;
    if (one->caseStmtIsGNURange()) return {};
    result = choice(binary(Operator::equal, subject, value(one->getLHS(), variables)),
                    run(entries[label], variables), std::move(result));
  }
  return result;
}

/// A statement that can only change variables. False if it is not understood.
inline bool Lifter::perform(const clang::Stmt& statement, Variables& variables) {
  if (llvm::isa<clang::NullStmt>(statement)) return true;
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
    return llvm::all_of(declarations->decls(), [&](const clang::Decl* declaration) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (variable == nullptr) return false;
      const clang::QualType type = variable->getType();
      // A reference to an integer would have to follow its changes.
      if (type->isReferenceType() && is_integer(type)) return false;
      if (!variable->hasLocalStorage() &&
          !(type.isConstQualified() && is_constant(value(variable->getInit(), {})))) {
        return false;
      }
      return !variable->hasInit() || bind(*variable, *variable->getInit(), variables, variables);
    });
  }
  const auto* expression = llvm::dyn_cast<clang::Expr>(&statement);
  if (expression == nullptr) return false;
  if (assigned_by(*expression->IgnoreParens()) != nullptr) {
    return assign(*expression->IgnoreParens(), variables);
  }
  const auto* discarded = llvm::dyn_cast<clang::CastExpr>(expression->IgnoreParens());
  return discarded != nullptr &&
         llvm::isa<clang::DeclRefExpr, clang::IntegerLiteral>(discarded->IgnoreParenCasts());
}

inline bool Lifter::assign(const clang::Expr& assignment, Variables& variables) {
  const clang::Expr* const target = assigned_by(assignment)->IgnoreParens();
  const clang::VarDecl* const variable = variable_named(target);
  if (variable == nullptr || !is_automatic(target) || !is_integer(target->getType())) return false;
  const clang::QualType type = target->getType();
  Term result;
  if (const auto* update = llvm::dyn_cast<clang::CompoundAssignOperator>(&assignment)) {
    const clang::QualType working = update->getComputationResultType();
    result = arithmetic(clang::BinaryOperator::getOpForCompoundAssignment(update->getOpcode()),
                        working, converted(value(target, variables), type, working),
                        value(update->getRHS(), variables));
    result = converted(std::move(result), working, type);
  } else if (const auto* plain = llvm::dyn_cast<clang::BinaryOperator>(&assignment)) {
    result = value(plain->getRHS(), variables);
  } else if (const auto* step = llvm::dyn_cast<clang::UnaryOperator>(&assignment)) {
    result = arithmetic(step->isIncrementOp() ? clang::BO_Add : clang::BO_Sub, type,
                        value(target, variables), integer(1));
  }
  if (result) variables[variable] = *result;
  return result.has_value();
}

inline bool Lifter::bind(const clang::VarDecl& variable, const clang::Expr& initial,
                         const Variables& outer, Variables& inner) {
  const clang::QualType type = variable.getType();
  const Term term = is_integer(type) ? value(&initial, outer) : place(&initial, outer);
  if (term) inner[&variable] = *term;
  return term.has_value();
}

inline Term Lifter::call(const clang::CallExpr& call, const Variables& variables) {
  const clang::FunctionDecl* function = call.getDirectCallee();
  if (call.getStmtClass() != clang::Stmt::CallExprClass || function == nullptr ||
      !function->hasBody(function) || function->isVariadic() || !transcript_.trusts(*function) ||
      call.getNumArgs() != function->getNumParams() || llvm::is_contained(inlined_, function)) {
    return {};
  }
  Variables parameters;
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    if (!bind(*function->getParamDecl(i), *call.getArg(i), variables, parameters)) return {};
  }
  inlined_.push_back(function);
  Term result = run({function->getBody()}, std::move(parameters));
  inlined_.pop_back();
  if (result) note_guesses(*function);
  return result;
}

/// GNU's `({ int a = ...; a < b ? a : b; })`, of which macros are made.
inline Term Lifter::block_value(const clang::StmtExpr& block, Variables variables) {
  for (const clang::Stmt* statement : block.getSubStmt()->body()) {
    if (statement == block.getSubStmt()->body_back()) {
      return value(llvm::dyn_cast<clang::Expr>(statement), variables);
    }
    if (!llvm::isa<clang::DeclStmt>(statement) || !perform(*statement, variables)) break;
  }
  return {};
}

}  // namespace furl::compiler::reader
