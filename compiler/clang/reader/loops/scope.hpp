// What is in sight at one place in a function of loops, and how a construct there is refused.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <set>

#include "clang/nest.hpp"
#include "clang/reader/loops/words.hpp"
#include "syntax/spelling.hpp"

namespace furl::compiler::reader {

/// Ends the reading of a statement. It is thrown only through our own functions, since Clang's may
/// have been compiled without exceptions.
struct Refused {
  clang::SourceRange where;
  std::string reason;
};

template <typename Node>
[[noreturn]] void refuse(const Node& node, std::string reason) {
  throw Refused{node.getSourceRange(), std::move(reason)};
}

/// If `type` is, or refers to, a class of one of Furl's templates with these names.
inline const clang::ClassTemplateSpecializationDecl* furl_class(clang::QualType type,
                                                                const Words& names) {
  const auto* record = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  if (record == nullptr) return nullptr;
  const std::string name = record->getSpecializedTemplate()->getQualifiedNameAsString();
  return name.starts_with("furl::") && contains(names, name.substr(6)) ? record : nullptr;
}

inline const clang::ClassTemplateSpecializationDecl* as_collection(clang::QualType type) {
  return furl_class(type, {"TiledMatrix", "Vector", "Collection"});
}

inline bool is_in_main_file(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.isWrittenInMainFile(sources.getExpansionLoc(declaration.getLocation()));
}

inline bool is_in_system_header(const clang::Decl& declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

struct Variable {
  enum class Kind { parameter, loop, value, tile };

  const clang::VarDecl* declaration;
  Kind kind;
  std::string name;  ///< In the .jdf.
  bool is_unconditional = false;
  Expr formula{};  ///< What a loop variable stands for.
};

class LoopScope {
 public:
  LoopScope(const clang::FunctionDecl& read, Nest& found)
      : function(read), context(read.getASTContext()), nest(found) {
    note_outer_names(*function.getBody());
  }

  const clang::FunctionDecl& function;
  clang::ASTContext& context;
  Nest& nest;
  Nest::Levels levels;
  std::vector<Variable> variables;  ///< The parameters come first.
  std::vector<Nest::Declaration> declarations;

  /// The function's own variable that `expr` names, or null.
  [[nodiscard]] const Variable* variable_of(const clang::Stmt& expr) const {
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&expr);
    if (name == nullptr) return nullptr;
    const auto found = std::ranges::find_if(
        variables, [&](const Variable& each) { return each.declaration == name->getDecl(); });
    return found == variables.end() ? nullptr : &*found;
  }

  Variable& declare(const clang::VarDecl& declaration, Variable::Kind kind) {
    variables.push_back({&declaration, kind, name_for(declaration, kind), levels.empty()});
    return variables.back();
  }

  /// What stands in another file is put at the function's name.
  [[nodiscard]] Location locate(clang::SourceRange range) const {
    const clang::SourceManager& sources = context.getSourceManager();
    const clang::CharSourceRange text = clang::Lexer::getAsCharRange(
        sources.getExpansionRange(range), sources, context.getLangOpts());
    if (text.isInvalid() || !sources.isWrittenInMainFile(text.getBegin())) {
      return range == function.getLocation() ? Location{} : locate(function.getLocation());
    }
    return {static_cast<int>(sources.getSpellingLineNumber(text.getBegin())),
            static_cast<int>(sources.getSpellingColumnNumber(text.getBegin())),
            static_cast<int>(sources.getSpellingLineNumber(text.getEnd())),
            static_cast<int>(sources.getSpellingColumnNumber(text.getEnd()))};
  }

 private:
  void note_outer_names(const clang::Stmt& statement) {
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&statement);
    if (name != nullptr && !name->hasQualifier() &&
        name->getDecl()->getDeclContext() != &function) {
      outer_names_.insert(name->getDecl()->getNameAsString());
    }
    for (const clang::Stmt* const child : statement.children()) {
      if (child != nullptr) note_outer_names(*child);
    }
  }

  // A body sees all its variables at once, so none may hide a name that another's value uses.
  [[nodiscard]] std::string name_for(const clang::VarDecl& declaration, Variable::Kind kind) const {
    // A loop variable is in sight even of the declarations that came before its loop.
    UsedWords earlier;
    for (const Nest::Declaration& each : declarations) {
      earlier.add(kind == Variable::Kind::loop ? each.name + " " + each.cpp : each.name);
    }
    const auto is_taken = [&](const std::string& name) {
      return outer_names_.contains(name) || earlier.unqualified.contains(name) ||
             std::ranges::count(variables, name, &Variable::name) > 0;
    };
    std::string name = declaration.getNameAsString();
    if (is_free_in_jdf(name) && !is_taken(name)) return name;
    name = name.empty() ? "unused" : is_free_in_jdf(name + "_") ? name + "_" : "variable";
    while (is_taken(name) || context.Idents.find(name) != context.Idents.end()) name += '_';
    return name;
  }

  std::set<std::string> outer_names_;
};

}  // namespace furl::compiler::reader
