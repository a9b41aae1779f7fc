// Turns the C++ of one formula into an equal plain formula.
//
// Signed arithmetic is taken not to overflow, and a size or an index to fit an `int`. Whatever else
// could differ from 64-bit integer arithmetic stays C++.
#pragma once

#include <clang/AST/ExprCXX.h>
#include <clang/AST/Stmt.h>

#include <map>
#include <vector>

#include "clang/findings.hpp"
#include "clang/reader/effects.hpp"
#include "clang/reader/stand_ins.hpp"
#include "clang/reader/terms.hpp"
#include "clang/reader/transcript.hpp"

namespace furl::compiler::reader {

class Lifter {
 public:
  /// Adds to `findings` what it takes on trust.
  Lifter(const clang::FunctionDecl& formula, const Transcript& transcript,
         const StandIns& stand_ins, Findings& findings)
      : formula_(formula),
        context_(formula.getASTContext()),
        transcript_(transcript),
        stand_ins_(stand_ins),
        findings_(findings) {}

  Expr lift() {
    note_guesses(formula_);
    const bool is_trusted = transcript_.trusts(formula_);
    if (is_trusted) {
      if (Term term = run({formula_.getBody()}, {})) return *term;
    }
    const Transcript::Entries code = transcript_.within(formula_.getBody()->getSourceRange());
    const bool may_hide_effect = !is_trusted && std::ranges::any_of(code, may_assign);
    const bool varies = code.empty() || may_hide_effect || is_impure(formula_.getBody());
    return leaf(Expr::Kind::string, "", varies ? Scope::unresolved : scope_of(code));
  }

 private:
  /// The values of the variables of the function that is being followed.
  using Variables = std::map<const clang::VarDecl*, Expr>;
  /// What is left to run, the next last. Null marks the end of a `switch`.
  using Statements = std::vector<const clang::Stmt*>;

  // In lift_statements.hpp.
  Term run(Statements pending, Variables variables);
  Term run_if(const clang::IfStmt& branch, const Statements& rest, const Variables& variables);
  Term run_switch(const clang::SwitchStmt& branch, Statements rest, const Variables& variables);
  bool perform(const clang::Stmt& statement, Variables& variables);
  bool assign(const clang::Expr& assignment, Variables& variables);
  bool bind(const clang::VarDecl& variable, const clang::Expr& initial, const Variables& outer,
            Variables& inner);
  Term call(const clang::CallExpr& call, const Variables& variables);
  Term block_value(const clang::StmtExpr& block, Variables variables);

  // In lift_expressions.hpp.
  Term value(const clang::Expr* expression, const Variables& variables);
  Term exact(const clang::Expr& expression, const Variables& variables);
  Term place(const clang::Expr* expression, const Variables& variables);
  Term constant(const clang::ValueDecl& declaration);
  Term cast(const clang::CastExpr& cast, const Variables& variables);
  Term unary(const clang::UnaryOperator& operation, const Variables& variables);
  [[nodiscard]] Term arithmetic(clang::BinaryOperatorKind op, clang::QualType type, Term left,
                                Term right) const;
  [[nodiscard]] Term converted(Term term, clang::QualType from, clang::QualType to) const;

  /// Also false of a type that an #if in doubt has chosen.
  [[nodiscard]] bool is_integer(clang::QualType type) const {
    type = type.getNonReferenceType();
    for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
         alias = alias->desugar()->getAs<clang::TypedefType>()) {
      if (!transcript_.trusts(*alias->getDecl())) return false;
    }
    return type->isIntegralOrEnumerationType() && !type->isIncompleteType() &&
           context_.getIntWidth(type) <= 64 && !type.isVolatileQualified();
  }

  /// The expression as C++, if that means the same wherever the formula's names are in sight.
  [[nodiscard]] Term opaque(const clang::Expr& expression) const {
    const Transcript::Entries code = transcript_.within(expression.getSourceRange());
    const bool reads_variable = any_part(&expression, [&](const clang::Stmt& part) {
      const clang::VarDecl* variable = variable_named(&part);
      return variable != nullptr && variable->isLocalVarDeclOrParm() && !is_local(*variable);
    });
    if (!inlined_.empty() || code.empty() || reads_variable || is_impure(&expression)) return {};
    const clang::QualType type = expression.getType().getCanonicalType().getUnqualifiedType();
    if (type->isUnsignedIntegerType() && context_.getIntWidth(type) == 64) return {};
    std::string text = transcript_.spelling(code);
    // Equal texts must have equal values, and a conversion has no tokens of its own.
    if (const auto* conversion = llvm::dyn_cast<clang::ImplicitCastExpr>(&expression)) {
      if (conversion->isPartOfExplicitCast()) return {};
      text = "( " + type.getAsString(context_.getPrintingPolicy()) + " ) ( " + text + " )";
    }
    return leaf(Expr::Kind::string, text, scope_of(code));
  }

  /// Whether it is one of the formula's locals or indices.
  [[nodiscard]] bool is_local(const clang::VarDecl& variable) const {
    return llvm::is_contained(formula_.parameters(), &variable);
  }

  [[nodiscard]] Scope scope_of(Transcript::Entries code) const {
    // Code that was written for PaRSEC can reach the locals through these.
    Words varying{"this_task", "locals", "assignments"};
    for (const clang::ParmVarDecl* local : formula_.parameters())
      varying.push_back(local->getName());
    bool is_member = false;
    for (const Transcript::Entry& entry : code) {
      if (!is_member && contains(varying, entry.word())) return Scope::unresolved;
      is_member = entry.token.isOneOf(clang::tok::period, clang::tok::arrow);
    }
    return Scope::global;
  }

  static bool may_assign(const Transcript::Entry& entry) {
    using namespace clang::tok;
    return entry.token.isOneOf(equal, plusplus, minusminus, plusequal, minusequal, starequal,
                               slashequal, percentequal, ampequal, pipeequal, caretequal,
                               lesslessequal, greatergreaterequal, kw_static);
  }

  void note_guesses(const clang::FunctionDecl& function) {
    any_part(function.getBody(), [&](const clang::Stmt& part) {
      const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&part);
      if (reference == nullptr) return false;
      const std::string written = transcript_.spelling(transcript_.within(part.getSourceRange()));
      const clang::ValueDecl* declaration = reference->getDecl();
      if (stand_ins_.extremes.contains(written) && is_in(*declaration, unit_names::library)) {
        findings_.guessed_extremes.insert(written);
      } else if (declaration->isImplicit() && is_unknown(declaration->getType())) {
        findings_.undeclared.insert(written);
      }
      return false;
    });
  }

  static bool is_in(const clang::Decl& declaration, llvm::StringRef name_space) {
    const auto* parent = llvm::dyn_cast<clang::NamespaceDecl>(declaration.getDeclContext());
    return parent != nullptr && parent->getName() == name_space;
  }

  const clang::FunctionDecl& formula_;
  const clang::ASTContext& context_;
  const Transcript& transcript_;
  const StandIns& stand_ins_;
  Findings& findings_;
  std::vector<const clang::Decl*> inlined_;  ///< The functions and constants being followed.
  int steps_left_ = 4000;                    ///< Each `if` doubles the paths through a function.
};

}  // namespace furl::compiler::reader
