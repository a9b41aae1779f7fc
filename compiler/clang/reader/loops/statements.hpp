// Walks the statements of a function of loops.
#pragma once

#include <span>

#include "clang/reader/loops/calls.hpp"
#include "clang/reader/loops/parameters.hpp"

namespace furl::compiler::reader {

class LoopWalker {
 public:
  LoopWalker(const clang::FunctionDecl& function, Nest& nest)
      : scope_(function, nest), formulas_(scope_), calls_(scope_, formulas_), printer_(scope_) {}

  void run() {
    const clang::FunctionDecl& function = scope_.function;
    for (const clang::ParmVarDecl* const each : function.parameters()) add_parameter(*each);
    scoped([&] {
      if (!function.getReturnType()->isVoidType()) {
        throw Refused{function.getLocation(), "a graph has no result, so this must return void"};
      }
      block(*function.getBody(), clang::Stmt::ReturnStmtClass);
    });
    if (scope_.nest.calls.empty() && scope_.nest.refusals.empty()) {
      record({function.getLocation(), "this function makes no call on tiles"});
    }
  }

 private:
  using Exit = clang::Stmt::StmtClass;
  static constexpr Exit no_exit = clang::Stmt::NoStmtClass;

  void record(const Refused& refused) {
    scope_.nest.refusals.push_back({scope_.locate(refused.where), refused.reason});
  }

  /// Does `action`, records a refusal if there is one, and puts back what was in sight.
  template <typename Action>
  void scoped(const Action& action) {
    const Nest::Levels levels = scope_.levels;
    const std::vector<Variable> variables = scope_.variables;
    const std::vector<Nest::Declaration> declarations = scope_.declarations;
    try {
      action();
    } catch (const Refused& refused) {
      record(refused);
    }
    scope_.levels = levels;
    scope_.variables = variables;
    scope_.declarations = declarations;
    formulas_.records_limits = true;
  }

  void add_parameter(const clang::ParmVarDecl& parameter) {
    const clang::QualType type = parameter.getType();
    if (type->isRValueReferenceType() || (as_collection(type) && !type->isReferenceType())) {
      record({parameter.getSourceRange(), "a graph cannot keep this; pass it by '&' or 'const&'"});
    }
    if (const clang::TagDecl* const part = private_part(type, true)) {
      record({parameter.getSourceRange(),
              "the graph's header needs '" +
                  printer_.outside_type(scope_.context.getTagDeclType(part)) +
                  "', which only this file defines; move it to a header"});
    }
    Nest::Parameter found{scope_.declare(parameter, Variable::Kind::parameter).name,
                          printer_.outside_type(held_type(type))};
    if (furl_class(type, {"TiledMatrix"})) found.extents = {".mt", ".nt"};
    if (furl_class(type, {"Vector"})) found.extents = {".nt"};
    scope_.nest.parameters.push_back(found);
  }

  /// `exit` is the kind of statement that skips just the rest of this block.
  void block(const clang::Stmt& body, Exit exit) {
    std::vector<const clang::Stmt*> statements{&body};
    if (const auto* braces = llvm::dyn_cast<clang::CompoundStmt>(&body)) {
      statements.assign(braces->body_begin(), braces->body_end());
    }
    const std::size_t outer = scope_.declarations.size();
    scoped([&] {
      for (const clang::Stmt* const each : statements) {
        if (is_exit(*each, exit)) return;
        const auto* branch = llvm::dyn_cast<clang::IfStmt>(each);
        if (branch != nullptr && !branch->getElse() && is_exit(*branch->getThen(), exit)) {
          scope_.levels.push_back({is_zero(condition_of(*branch))});
        } else if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(each)) {
          for (const clang::Decl* const declaration : declarations->decls()) {
            declare(*declaration, outer);
          }
        } else {
          scoped([&] { statement(*each); });
        }
      }
    });
  }

  static bool is_exit(const clang::Stmt& statement, Exit exit) {
    if (const auto* braces = llvm::dyn_cast<clang::CompoundStmt>(&statement)) {
      return braces->size() == 1 && is_exit(*braces->body_front(), exit);
    }
    return statement.getStmtClass() == exit && statement.children().empty();
  }

  void statement(const clang::Stmt& node) {
    using namespace clang;
    if (llvm::isa<NullStmt>(node)) return;
    if (llvm::isa<CompoundStmt>(node)) return block(node, no_exit);
    if (const auto* marked = llvm::dyn_cast<AttributedStmt>(&node)) {
      return block(*marked->getSubStmt(), no_exit);
    }
    if (const auto* loop = llvm::dyn_cast<ForStmt>(&node)) return enter_loop(*loop);
    if (const auto* branch = llvm::dyn_cast<IfStmt>(&node)) return enter_branch(*branch);
    if (const auto* expr = llvm::dyn_cast<clang::Expr>(&node)) return expression(*expr);
    const bool is_loop = llvm::isa<WhileStmt, DoStmt, CXXForRangeStmt>(node);
    const bool is_jump = llvm::isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>(node);
    throw Refused{node.getBeginLoc(),
                  is_loop   ? "only a 'for' loop that counts says in advance how often it runs"
                  : is_jump ? "the only jumps are 'if (...) continue;' directly in a loop and 'if "
                              "(...) return;' directly in the function"
                            : "a statement must be a 'for', an 'if', a declaration or a call"};
  }

  void expression(const clang::Expr& written) {
    const clang::Expr& expr = *written.IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&expr)) {
      scope_.nest.calls.push_back(calls_.read(*call));
      scope_.nest.calls.back().place = ++places_;
    } else if (expr.HasSideEffects(scope_.context)) {
      refuse(written, "a statement cannot assign or compute: only a call on tiles has an effect");
    }
  }

  /// The first `outer` of the declarations in sight are those of the blocks around this one.
  void declare(const clang::Decl& declaration, std::size_t outer) {
    using namespace clang;
    if (llvm::isa<StaticAssertDecl>(declaration)) return;
    if (llvm::isa<TypedefNameDecl, UsingDecl, UsingDirectiveDecl, NamespaceAliasDecl>(
            declaration)) {
      const std::string name = llvm::isa<UsingDirectiveDecl>(declaration)
                                   ? ""
                                   : llvm::cast<NamedDecl>(declaration).getNameAsString();
      // A body has them all in one block, and the printer cannot rename a type.
      const auto outside = std::span(scope_.declarations).first(outer);
      if (!name.empty() && (std::ranges::count(outside, name, &Nest::Declaration::name) > 0 ||
                            std::ranges::count(scope_.variables, name, &Variable::name) > 0)) {
        refuse(declaration, "this hides another '" + name + "' of the function; rename one");
      }
      return scope_.declarations.push_back({name, printer_.declaration(declaration)});
    }
    const auto* local = llvm::dyn_cast<VarDecl>(&declaration);
    if (local == nullptr || llvm::isa<DecompositionDecl>(local) || !local->hasInit() ||
        !(local->hasLocalStorage() || local->isConstexpr())) {
      refuse(declaration, "a declaration must give a name to a value or a type, and not be static");
    }
    if (furl_class(local->getType(), {"Tile", "TileRef"})) {
      calls_.read_tile(*local->getInit());
      scope_.declare(*local, Variable::Kind::tile);
    } else {
      declare_value(*local);
    }
  }

  void declare_value(const clang::VarDecl& local) {
    Purity(scope_).check_value(*local.getInit());
    const Variable& variable = scope_.declare(local, Variable::Kind::value);
    // The printer cannot rename it inside a type or a template's argument.
    if (variable.name != local.getName() && local.isUsableInConstantExpressions(scope_.context)) {
      refuse(local, "this constant hides another name, or JDF reserves its name; rename it");
    }
    scope_.declarations.push_back({variable.name, printer_.definition(variable)});
  }

  Expr condition_of(const clang::IfStmt& branch) {
    if (branch.hasInitStorage() || branch.hasVarStorage() || branch.getCond() == nullptr) {
      throw Refused{branch.getBeginLoc(), "an 'if' can have only a condition"};
    }
    return formulas_.value(*branch.getCond());
  }

  void enter_branch(const clang::IfStmt& branch) {
    const Expr condition = condition_of(branch);
    scope_.levels.push_back({condition});
    block(*branch.getThen(), no_exit);
    scope_.levels.back() = {is_zero(condition)};
    if (branch.getElse() != nullptr) block(*branch.getElse(), no_exit);
  }

  void enter_loop(const clang::ForStmt& loop) {
    const clang::VarDecl& counter = counter_of(loop);
    Nest::Level level{.condition = {},
                      .first = formulas_.value(*counter.getInit()),
                      .place = ++places_,
                      .location = scope_.locate(loop.getCond()->getSourceRange())};
    Variable& variable = scope_.declare(counter, Variable::Kind::loop);
    level.variable = variable.name;
    const Expr index = leaf(Expr::Kind::name, variable.name, Scope::local);
    const auto condition_at = [&](const Expr& value) {
      variable.formula = value;
      Expr condition = formulas_.value(*loop.getCond());
      variable.formula = index;
      return condition;
    };
    // The condition is evaluated at the first value, and after each step.
    condition_at(level.first);
    formulas_.records_limits = false;
    level.condition = condition_at(index);
    level.step = step_of(*loop.getInc(), variable);
    formulas_.records_limits = true;
    scope_.levels.push_back(level);
    const Expr next = *binary(Operator::add, index, integer(level.step));
    formulas_.limit(next, counter.getType(), loop.getInc()->getSourceRange(), level.step < 0);
    condition_at(next);
    block(*loop.getBody(), clang::Stmt::ContinueStmtClass);
  }

  static const clang::VarDecl& counter_of(const clang::ForStmt& loop) {
    const auto* start = llvm::dyn_cast_or_null<clang::DeclStmt>(loop.getInit());
    const auto* counter = start != nullptr && start->isSingleDecl()
                              ? llvm::dyn_cast<clang::VarDecl>(start->getSingleDecl())
                              : nullptr;
    if (counter == nullptr || !counter->hasInit() || !counter->hasLocalStorage() ||
        !counter->getType()->isIntegerType() || counter->getType()->isBooleanType() ||
        !loop.getCond() || !loop.getInc() || loop.getConditionVariable() != nullptr) {
      throw Refused{{loop.getForLoc(), loop.getRParenLoc()},
                    "a loop must declare one integer variable, test it, and step it"};
    }
    return *counter;
  }

  std::int64_t step_of(const clang::Expr& written, const Variable& counter) {
    const clang::Expr* const expr = written.IgnoreImplicit()->IgnoreParens();
    const auto is_counter = [&](const clang::Expr* side) {
      return scope_.variable_of(*side->IgnoreParenImpCasts()) == &counter;
    };
    if (const auto* op = llvm::dyn_cast<clang::UnaryOperator>(expr)) {
      if (op->isIncrementDecrementOp() && is_counter(op->getSubExpr())) {
        return op->isIncrementOp() ? 1 : -1;
      }
    }
    const auto* op = llvm::dyn_cast<clang::BinaryOperator>(expr);
    const bool assigns = op != nullptr && op->isAssignmentOp() && is_counter(op->getLHS());
    if (assigns && op->getOpcode() == clang::BO_Assign) {
      op = llvm::dyn_cast<clang::BinaryOperator>(op->getRHS()->IgnoreParenImpCasts());
      if (op != nullptr && (!op->isAdditiveOp() || !is_counter(op->getLHS()))) op = nullptr;
    }
    if (assigns && op != nullptr) {
      const clang::BinaryOperatorKind kind = op->getOpcode();
      const int sign = kind == clang::BO_Add || kind == clang::BO_AddAssign   ? 1
                       : kind == clang::BO_Sub || kind == clang::BO_SubAssign ? -1
                                                                              : 0;
      const Expr step = formulas_.value(*op->getRHS());
      if (is_constant(step) && sign * step.value != 0) return sign * step.value;
    }
    refuse(written, "a loop must add a constant other than 0 to its variable, or subtract one");
  }

  LoopScope scope_;
  LoopFormulas formulas_;
  CallReader calls_;
  LoopPrinter printer_;
  int places_ = 0;
};

}  // namespace furl::compiler::reader
