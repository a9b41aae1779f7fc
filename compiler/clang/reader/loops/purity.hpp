// Refuses the ways in which a call could affect another but through its tiles.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>

#include "clang/reader/loops/scope.hpp"

namespace furl::compiler::reader {

/// Whether the holder of such a value can change what others see. A class that copies itself by
/// code of its own, as std::vector does, is taken to own what it points to.
inline bool lets_write(clang::QualType type, std::set<const clang::Decl*> seen = {}) {
  if (type->isPointerType() || type->isReferenceType()) {
    const clang::QualType target = type->getPointeeType();
    if (target->isFunctionType()) return false;
    return !target.isConstQualified() || lets_write(target, std::move(seen));
  }
  const clang::CXXRecordDecl* const record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (type->isArrayType()) return lets_write(type->getAsArrayTypeUnsafe()->getElementType(), seen);
  if (record == nullptr || !record->hasDefinition() || !seen.insert(record).second) return false;
  if (record->hasMutableFields()) return true;
  if (record->isInStdNamespace() && !record->isTriviallyCopyable()) {
    return contains({"shared_ptr", "unique_ptr", "weak_ptr", "function"}, record->getName());
  }
  if (record->hasUserProvidedDefaultConstructor() && record->hasUserDeclaredDestructor() &&
      record->hasUserDeclaredCopyConstructor() && !record->isTriviallyCopyable()) {
    return false;
  }
  const auto leaks = [&](const auto& part) { return lets_write(part.getType(), seen); };
  return std::any_of(record->bases_begin(), record->bases_end(), leaks) ||
         std::any_of(record->field_begin(), record->field_end(),
                     [&](const clang::FieldDecl* field) { return leaks(*field); });
}

inline bool is_mutable_global(const clang::ValueDecl& declaration) {
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
  if (variable == nullptr || !variable->hasGlobalStorage()) return false;
  const clang::QualType type = variable->getType();
  return !type.getNonReferenceType().isConstant(variable->getASTContext()) || lets_write(type);
}

class Purity {
 public:
  explicit Purity(const LoopScope& scope) : scope_(scope) {}

  /// The value must be the same whenever and wherever it is worked out.
  void check_value(const clang::Stmt& node) const {
    using namespace clang;
    if (const auto* member = llvm::dyn_cast<MemberExpr>(&node); member && is_size(*member)) return;
    if (const auto* name = llvm::dyn_cast<DeclRefExpr>(&node)) return check_name(*name);
    if (const auto* given = llvm::dyn_cast<CXXDefaultArgExpr>(&node)) {
      return check_value(*given->getExpr());
    }
    if (const auto* given = llvm::dyn_cast<CXXDefaultInitExpr>(&node)) {
      return check_value(*given->getExpr());
    }
    for (const Stmt* const child : node.children()) {
      if (child != nullptr) check_value(*child);
    }
    if (const auto* call = llvm::dyn_cast<CallExpr>(&node)) {
      return check_function(node, call->getDirectCallee());
    }
    if (const auto* made = llvm::dyn_cast<CXXConstructExpr>(&node)) {
      const CXXConstructorDecl* const constructor = made->getConstructor();
      if (!constructor->isCopyOrMoveConstructor()) check_function(node, constructor);
    } else if (!has_no_effect(node)) {
      refuse(node, "this may have a side effect, which only a call on tiles can have");
    }
  }

  /// Looks into the kernels that the file defines, and what they call there. Others are trusted.
  void check_kernel(const clang::FunctionDecl& kernel) {
    const clang::FunctionDecl* const definition = kernel.getDefinition();
    if (definition == nullptr || definition->getBody() == nullptr) return;
    if (is_in_main_file(*definition) && checked_.insert(definition).second) {
      check_state(*definition->getBody());
    }
  }

 private:
  /// A member of a collection that says nothing of its entries.
  [[nodiscard]] bool is_size(const clang::MemberExpr& member) const {
    const clang::Expr& base = *member.getBase()->IgnoreParenImpCasts();
    return as_collection(base.getType()) && scope_.variable_of(base) != nullptr &&
           (llvm::isa<clang::FieldDecl>(member.getMemberDecl()) ||
            is_geometry(*member.getMemberDecl()));
  }

  static bool is_geometry(const clang::NamedDecl& function) {
    return contains({"furl::detail::TileStore::first_row", "furl::detail::TileStore::first_column"},
                    function.getQualifiedNameAsString());
  }

  void check_name(const clang::DeclRefExpr& name) const {
    const Variable* const variable = scope_.variable_of(name);
    if (as_collection(name.getType()) || (variable && variable->kind == Variable::Kind::tile)) {
      refuse(name,
             "a collection's tiles can only be passed, whole, to parameters of type furl::Tile");
    }
    const auto* global = llvm::dyn_cast<clang::VarDecl>(name.getDecl());
    if (variable != nullptr || global == nullptr) return;
    // The prologue would have a second copy of one that is worked out when the program starts.
    const bool is_computed =
        is_in_main_file(*global) && global->hasInit() && !global->hasConstantInitialization();
    if (is_mutable_global(*global) || is_computed) {
      refuse(name, "this variable is not a constant; make it a parameter of the function");
    }
  }

  void check_function(const clang::Stmt& use, const clang::FunctionDecl* function) const {
    if (function == nullptr || !is_pure(*function)) {
      refuse(use, "this call may have a side effect, since it is not constexpr or [[gnu::pure]]");
    }
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(function);
    const bool changes_object =
        method != nullptr && method->isInstance() && !method->isConst() &&
        !llvm::isa<clang::CXXConstructorDecl>(method) &&
        !(method->getOverloadedOperator() == clang::OO_Subscript && is_in_system_header(*method));
    const auto is_output = [](const clang::ParmVarDecl* parameter) {
      const clang::QualType type = parameter->getType();
      return (type->isPointerType() || type->isLValueReferenceType()) && lets_write(type);
    };
    const bool may_move = function->isInStdNamespace() && function->getNameAsString() == "move";
    if (changes_object || may_move || std::ranges::any_of(function->parameters(), is_output)) {
      refuse(use, "this call may change what it is given");
    }
  }

  [[nodiscard]] bool is_pure(const clang::FunctionDecl& function) const {
    const unsigned builtin = function.getBuiltinID();
    return function.isConstexpr() || function.isTrivial() || is_geometry(function) ||
           function.hasAttr<clang::ConstAttr>() || function.hasAttr<clang::PureAttr>() ||
           (builtin != 0 && scope_.context.BuiltinInfo.isConstWithoutErrnoAndExceptions(builtin));
  }

  static bool has_no_effect(const clang::Stmt& node) {
    using namespace clang;
    if (const auto* op = llvm::dyn_cast<UnaryOperator>(&node)) return !op->isIncrementDecrementOp();
    if (const auto* op = llvm::dyn_cast<BinaryOperator>(&node)) return !op->isAssignmentOp();
    if (const auto* cast = llvm::dyn_cast<CastExpr>(&node)) {
      return !cast->getSubExpr()->getType().isVolatileQualified();
    }
    return llvm::isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, clang::StringLiteral,
                     CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, ParenExpr, ConditionalOperator,
                     MemberExpr, ArraySubscriptExpr, UnaryExprOrTypeTraitExpr, InitListExpr,
                     ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXStdInitializerListExpr,
                     FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr,
                     CXXRewrittenBinaryOperator>(node);
  }

  void check_state(const clang::Stmt& node) {
    const clang::ValueDecl* used = nullptr;
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&node)) used = name->getDecl();
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&node)) {
      used = member->getMemberDecl();
    }
    if (const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(&node)) {
      used = made->getConstructor();
    }
    if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(used)) {
      check_kernel(*function);
    } else if (used != nullptr && is_mutable_global(*used) && !is_in_system_header(*used) &&
               llvm::cast<clang::VarDecl>(used)->getTLSKind() == clang::VarDecl::TLS_None) {
      refuse(node, "a kernel uses this variable, which the graph cannot order or send");
    }
    for (const clang::Stmt* const child : node.children()) {
      if (child != nullptr) check_state(*child);
    }
  }

  const LoopScope& scope_;
  std::set<const clang::FunctionDecl*> checked_;
};

}  // namespace furl::compiler::reader
