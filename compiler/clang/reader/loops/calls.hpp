// Reads a call in a function of loops: its tiles, and its other arguments.
#pragma once

#include "clang/reader/loops/formulas.hpp"
#include "clang/reader/loops/printer.hpp"
#include "clang/reader/loops/purity.hpp"

namespace furl::compiler::reader {

class CallReader {
 public:
  CallReader(LoopScope& scope, LoopFormulas& formulas)
      : scope_(scope), formulas_(formulas), purity_(scope), printer_(scope) {}

  Nest::Call read(const clang::CallExpr& call) {
    const clang::FunctionDecl& callee = kernel_of(call);
    Nest::Call found{.name = callee.getNameAsString(),
                     .callee = printer_.expression(*call.getCallee()),
                     .levels = scope_.levels,
                     .in_sight = scope_.declarations,
                     .location = scope_.locate(call.getSourceRange())};
    if (call.hasUnusedResultAttr(scope_.context)) found.callee.insert(0, "(void)");
    for (unsigned i = 0; i < call.getNumArgs(); ++i) {
      const clang::Expr& given = *call.getArg(i);
      Nest::Argument argument = read_argument(call, i);
      argument.location = scope_.locate(given.getSourceRange());
      if (!given.isDefaultArgument()) found.arguments.push_back(std::move(argument));
    }
    if (std::ranges::none_of(found.arguments, &Nest::Argument::is_written)) {
      refuse(call, "this call writes no tile, so nothing says where or when it should run");
    }
    purity_.check_kernel(callee);
    return found;
  }

  /// The collection and the indices of `A(i, j)` or `A.tile(i, j)`.
  Nest::Argument read_tile(const clang::Expr& written) {
    const clang::Expr& expr = without_conversions(written);
    const Variable* const local = scope_.variable_of(expr);
    if (local != nullptr && local->kind == Variable::Kind::tile) {
      return read_tile(*local->declaration->getInit());
    }
    const std::vector<const clang::Expr*> parts = object_and_indices(expr);
    const Variable* const object =
        parts.empty() ? nullptr : scope_.variable_of(*parts[0]->IgnoreParenImpCasts());
    if (object == nullptr || !as_collection(object->declaration->getType())) {
      refuse(written.isDefaultArgument() ? expr : written,
             "a tile must be A(i, j) or A.tile(i, j), of a collection that is a parameter of the "
             "function");
    }
    Nest::Argument tile{.collection = static_cast<int>(object - scope_.variables.data())};
    for (std::size_t i = 1; i < parts.size(); ++i)
      tile.indices.push_back(formulas_.value(*parts[i]));
    return tile;
  }

 private:
  [[nodiscard]] const clang::FunctionDecl& kernel_of(const clang::CallExpr& call) const {
    const clang::FunctionDecl* const callee = call.getDirectCallee();
    if (callee == nullptr || call.getStmtClass() != clang::Stmt::CallExprClass ||
        !llvm::isa<clang::DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts()) ||
        callee->isVariadic()) {
      refuse(call, "a task must be a call of a free or static function, by its name");
    }
    if (callee->getCanonicalDecl() == scope_.function.getCanonicalDecl()) {
      refuse(call, "the function cannot call itself");
    }
    return *callee;
  }

  Nest::Argument read_argument(const clang::CallExpr& call, unsigned place) {
    const clang::Expr& given = *call.getArg(place);
    const clang::ParmVarDecl& parameter = *call.getDirectCallee()->getParamDecl(place);
    const clang::QualType type = parameter.getType();
    const auto* tile_class = furl_class(type, {"Tile"});
    const bool is_value = !type->isReferenceType() || type->getPointeeType().isConstQualified();
    if (tile_class != nullptr && is_value) {
      Nest::Argument tile = read_tile(given);
      tile.is_written = !tile_class->getTemplateArgs()[0].getAsType().isConstQualified();
      tile.name = parameter.getNameAsString();
      tile.type = printer_.outside_type(type.getNonReferenceType().getUnqualifiedType());
      return tile;
    }
    if (tile_class == nullptr) purity_.check_value(given);
    if (lets_write(type)) {
      throw Refused{given.isDefaultArgument() ? call.getSourceRange() : given.getSourceRange(),
                    "the call could write through this '" + printer_.outside_type(type) +
                        "', and only tiles are followed from task to task"};
    }
    // An index needs no cast if it becomes the same number in any case.
    const Variable* const index = scope_.variable_of(*given.IgnoreParenImpCasts());
    const auto* name = llvm::cast<clang::DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
    const bool is_plain = index != nullptr && type->isArithmeticType() &&
                          !name->hadMultipleCandidates() &&
                          call.getDirectCallee()->getPrimaryTemplate() == nullptr;
    return {.cpp = is_plain ? index->name : printer_.expression(given)};
  }

  static const clang::Expr& without_conversions(const clang::Expr& written) {
    const clang::Expr& expr = *written.IgnoreImplicit()->IgnoreParenCasts();
    if (&expr != &written) return without_conversions(expr);
    if (const auto* call = llvm::dyn_cast<clang::CXXMemberCallExpr>(&expr);
        call != nullptr && llvm::isa_and_nonnull<clang::CXXConversionDecl>(call->getMethodDecl())) {
      const clang::Expr& object = *call->getImplicitObjectArgument();
      if (furl_class(object.getType(), {"Tile", "TileRef"})) return without_conversions(object);
    }
    const auto* copy = llvm::dyn_cast<clang::CXXConstructExpr>(&expr);
    const bool is_copy = copy != nullptr && copy->getConstructor()->isCopyOrMoveConstructor();
    return is_copy ? without_conversions(*copy->getArg(0)) : expr;
  }

  static std::vector<const clang::Expr*> object_and_indices(const clang::Expr& expr) {
    std::vector<const clang::Expr*> parts;
    if (const auto* call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&expr)) {
      if (call->getOperator() == clang::OO_Call) parts.assign(call->arg_begin(), call->arg_end());
    } else if (const auto* method = llvm::dyn_cast<clang::CXXMemberCallExpr>(&expr)) {
      if (!method->getMethodDecl() || method->getMethodDecl()->getNameAsString() != "tile")
        return {};
      parts.assign(method->arg_begin(), method->arg_end());
      parts.insert(parts.begin(), method->getImplicitObjectArgument());
    }
    return parts;
  }

  LoopScope& scope_;
  LoopFormulas& formulas_;
  Purity purity_;
  LoopPrinter printer_;
};

}  // namespace furl::compiler::reader
