// Finds where a body surely writes to the data of a flow that it may only read.
#pragma once

#include <clang/AST/ExprCXX.h>

#include <map>
#include <set>
#include <vector>

#include "clang/reader/effects.hpp"
#include "clang/reader/transcript.hpp"

namespace furl::compiler::reader {

class WriteFinder {
 public:
  using Flow = const clang::ParmVarDecl*;
  struct Write {
    Flow flow = nullptr;
    clang::SourceRange range;
  };

  /// `code` is the body's.
  WriteFinder(const clang::FunctionDecl& body, Transcript::Entries code) : body_(body) {
    any_part(body.getBody(), [&](const clang::Stmt& node) {
      note_values(node);
      return false;
    });
    for (std::size_t i = 1; i + 1 < code.size(); ++i) {
      const bool may_change =
          code[i - 1].token.is(clang::tok::amp) || code[i + 1].token.is(clang::tok::equal);
      if (may_change && !names_in_tree_.contains(code[i].token.getLocation())) {
        changed_in_lost_code_.insert(code[i].word());
      }
    }
  }

  /// The first for each flow.
  std::vector<Write> find() {
    std::vector<Write> writes;
    std::set<Flow> reported{nullptr};
    any_part(body_.getBody(), [&](const clang::Stmt& node) {
      const clang::Expr* const place = assigned_by(node);
      const clang::Expr* const target = place != nullptr ? place : destination(node);
      if (target == nullptr) return false;
      const Flow flow = place != nullptr ? holder(place) : pointee(target);
      if (reported.insert(flow).second) writes.push_back({flow, target->getSourceRange()});
      return false;
    });
    return writes;
  }

 private:
  /// Notes each value that a variable is given. Null stands for one that is out of sight.
  void note_values(const clang::Stmt& node) {
    if (llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(node)) {
      names_in_tree_.insert(node.getEndLoc());
    }
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&node)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        names_in_tree_.insert(declaration->getLocation());
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        if (variable != nullptr && variable->hasInit()) give(variable, variable->getInit());
      }
    } else if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node)) {
      const clang::VarDecl* variable = variable_named(binary->getLHS()->IgnoreParens());
      if (binary->getOpcode() == clang::BO_Assign && is_pointer(variable)) {
        give(variable, binary->getRHS());
      }
    } else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node)) {
      const clang::VarDecl* variable = variable_named(unary->getSubExpr()->IgnoreParens());
      if (unary->getOpcode() == clang::UO_AddrOf && is_pointer(variable)) give(variable, nullptr);
    } else if (llvm::isa<clang::CallExpr, clang::RecoveryExpr>(node)) {
      note_unread_pointers(node);
    }
  }

  /// A pointer that is not read but handed over, or that is in code with an error, may change.
  void note_unread_pointers(const clang::Stmt& node) {
    const std::vector<const clang::Stmt*> parts(node.child_begin(), node.child_end());
    if (parts.size() < 2) return;
    const bool is_faulty_assignment = llvm::isa<clang::RecoveryExpr>(node) && parts.size() == 2;
    for (const clang::Stmt* part : parts) {
      if (!is_pointer(variable_named(part))) continue;
      if (is_faulty_assignment && part == parts[0]) {
        give(variable_named(part), llvm::dyn_cast<clang::Expr>(parts[1]));
      } else if (llvm::isa<clang::CallExpr>(node)) {
        give(variable_named(part), nullptr);
      }
    }
  }

  void give(const clang::VarDecl* variable, const clang::Expr* value) {
    const bool is_null =
        value != nullptr &&
        llvm::isa<clang::GNUNullExpr, clang::IntegerLiteral, clang::CXXNullPtrLiteralExpr>(
            value->IgnoreParenCasts());
    if (!is_null) values_[variable].push_back(value);
  }

  static bool is_pointer(const clang::VarDecl* variable) {
    return variable != nullptr && variable->getType()->isPointerType();
  }

  /// What a well-known function writes to, or null.
  static const clang::Expr* destination(const clang::Stmt& node) {
    static const std::map<std::string, unsigned> arguments{
        {"memset", 0},         {"memcpy", 0},     {"memmove", 0},    {"bzero", 0},
        {"strcpy", 0},         {"strncpy", 0},    {"sprintf", 0},    {"snprintf", 0},
        {"fill", 0},           {"fill_n", 0},     {"iota", 0},       {"copy", 2},
        {"copy_n", 2},         {"cudaMemset", 0}, {"cudaMemcpy", 0}, {"cudaMemsetAsync", 0},
        {"cudaMemcpyAsync", 0}};
    const auto* call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&node);
    if (call == nullptr || call->getOperator() != clang::OO_Call) return nullptr;
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(call->getArg(0)->IgnoreParenImpCasts());
    if (name == nullptr) return nullptr;
    const auto known = arguments.find(name->getDecl()->getNameAsString());
    if (known == arguments.end() || known->second + 1 >= call->getNumArgs()) return nullptr;
    // Without `std::`, a name like `copy` could be anyone's.
    const bool is_common = contains({"fill", "fill_n", "iota", "copy", "copy_n"}, known->first);
    return is_common && !name->hasQualifier() ? nullptr : call->getArg(known->second + 1);
  }

  /// The flow into whose data `pointer` surely points, or null.
  Flow pointee(const clang::Expr* pointer) {
    pointer = pointer->IgnoreParens();
    // C converts a void* by itself, and C++ calls that an error.
    if (const auto* faulty = llvm::dyn_cast<clang::RecoveryExpr>(pointer)) {
      const auto parts = faulty->subExpressions();
      const bool only_converts =
          parts.size() == 1 && parts[0]->getSourceRange() == faulty->getSourceRange();
      return only_converts ? pointee(parts[0]) : nullptr;
    }
    if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(pointer)) {
      const bool decays = cast->getCastKind() == clang::CK_ArrayToPointerDecay;
      return decays ? holder(cast->getSubExpr()) : pointee(cast->getSubExpr());
    }
    if (const auto* sum = llvm::dyn_cast<clang::BinaryOperator>(pointer)) {
      if (!sum->isAdditiveOp() || !sum->getType()->isPointerType()) return nullptr;
      return pointee(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
    }
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(pointer)) {
      if (unary->getOpcode() == clang::UO_AddrOf) return holder(unary->getSubExpr());
      return unary->isIncrementDecrementOp() ? pointee(unary->getSubExpr()) : nullptr;
    }
    const clang::VarDecl* const variable = variable_named(pointer);
    return is_pointer(variable) ? source_of(*variable) : nullptr;
  }

  /// The flow whose data surely holds `place`, or null.
  Flow holder(const clang::Expr* place) {
    place = place->IgnoreParenImpCasts();
    if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(place)) {
      return pointee(element->getBase());
    }
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(place)) {
      return member->isArrow() ? pointee(member->getBase()) : holder(member->getBase());
    }
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(place)) {
      return unary->getOpcode() == clang::UO_Deref ? pointee(unary->getSubExpr()) : nullptr;
    }
    const clang::VarDecl* const variable = variable_named(place);
    const bool is_alias = variable != nullptr && variable->getType()->isLValueReferenceType();
    return is_alias ? source_of(*variable) : nullptr;
  }

  /// The one flow to which all the values of a pointer or a reference lead, or null.
  Flow source_of(const clang::VarDecl& variable) {
    if (const auto known = sources_.find(&variable); known != sources_.end()) return known->second;
    if (changed_in_lost_code_.contains(variable.getName())) return nullptr;
    Flow& source = sources_[&variable];
    if (llvm::is_contained(body_.parameters(), &variable)) {
      source = llvm::cast<clang::ParmVarDecl>(&variable);
    }
    if (source == nullptr && !variable.isLocalVarDecl()) return nullptr;
    // A later value may use an earlier one, as in `p = p + 1`.
    for (const clang::Expr* value : values_[&variable]) {
      const Flow flow = value == nullptr        ? nullptr
                        : is_pointer(&variable) ? pointee(value)
                                                : holder(value);
      if (flow == nullptr || (source != nullptr && flow != source)) return source = nullptr;
      source = flow;
    }
    return source;
  }

  const clang::FunctionDecl& body_;
  std::map<const clang::VarDecl*, std::vector<const clang::Expr*>> values_;
  std::map<const clang::VarDecl*, Flow> sources_;
  std::set<clang::SourceLocation> names_in_tree_;
  /// By statements that Clang has dropped for their errors.
  std::set<llvm::StringRef> changed_in_lost_code_;
};

}  // namespace furl::compiler::reader
