// Prints C++ from a function of loops so that it means the same in a .jdf file. It goes by the
// tree, so macros are expanded, and an expression takes one line whatever its literals hold.
#pragma once

#include <clang/AST/PrettyPrinter.h>

#include "clang/reader/loops/scope.hpp"

namespace furl::compiler::reader {

class LoopPrinter : clang::PrinterHelper {
 public:
  explicit LoopPrinter(const LoopScope& scope)
      : scope_(scope), policy_(scope.context.getPrintingPolicy()) {
    policy_.SuppressUnwrittenScope = true;
  }

  std::string expression(const clang::Expr& expr) {
    std::string text;
    llvm::raw_string_ostream out(text);
    expr.printPretty(out, this, policy_, 0, "\n", &scope_.context);
    check_decltypes(text, expr.getSourceRange());
    return text;
  }

  std::string definition(const Variable& variable) {
    const clang::VarDecl& declaration = *variable.declaration;
    std::string text = variable.name;
    declaration.getType().getAsStringInternal(text, policy_);
    check_decltypes(text, declaration.getSourceRange());
    if (declaration.isConstexpr()) text.insert(0, "constexpr ");
    const std::string value = expression(*declaration.getInit());
    if (declaration.getInitStyle() == clang::VarDecl::CInit) return text + " = " + value + ";";
    return text + (value.empty() || value.starts_with('{') ? value : "(" + value + ")") + ";";
  }

  [[nodiscard]] std::string declaration(const clang::Decl& declaration) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    declaration.print(out, policy_);
    check_decltypes(text, declaration.getSourceRange());
    return text + ";";
  }

  /// For the graph's header, which has the file's #include lines but not its aliases.
  [[nodiscard]] std::string outside_type(clang::QualType type) const {
    const clang::QualType bare = type.getNonReferenceType();
    const auto* alias = bare->getAs<clang::TypedefType>();
    if (alias != nullptr && !is_in_main_file(*alias->getDecl()) &&
        alias->getDecl()->getDeclContext()->getRedeclContext()->isFileContext() &&
        !bare->isRecordType()) {
      return (bare.isConstQualified() ? "const " : "") +
             alias->getDecl()->getQualifiedNameAsString() + (type->isReferenceType() ? "&" : "");
    }
    std::string text = type.getCanonicalType().getAsString(policy_);
    if (text.ends_with(" &") || text.ends_with(" *")) text.erase(text.size() - 2, 1);
    return text;
  }

 private:
  // Clang prints types without asking handledStmt(), so a variable there keeps its name and gets
  // no cast.
  void check_decltypes(const std::string& text, clang::SourceRange where) const {
    const std::string code = only_code(text);
    for (const std::size_t start : places_of(code, "decltype")) {
      std::size_t end = code.find('(', start);
      for (int depth = 1; depth > 0 && ++end < code.size();) {
        depth += code[end] == '(' ? 1 : code[end] == ')' ? -1 : 0;
      }
      UsedWords words;
      words.add(code.substr(start, end - start));
      for (const Variable& variable : scope_.variables) {
        const std::string name = variable.declaration->getNameAsString();
        const bool is_same = variable.kind != Variable::Kind::loop && variable.name == name;
        if (is_same || !words.unqualified.contains(name)) continue;
        throw Refused{where, "a body cannot ask for the type of '" + name + "'; write it out"};
      }
    }
  }

  bool handledStmt(clang::Stmt* node, llvm::raw_ostream& out) override {
    if (llvm::isa<clang::FloatingLiteral>(node)) return print_as_spelt(*node, out);
    const Variable* const variable = scope_.variable_of(*node);
    if (variable == nullptr) return false;
    // A body's locals are furl::Index, and overloads and unsigned arithmetic can tell.
    const clang::QualType type = variable->declaration->getType().getUnqualifiedType();
    if (variable->kind == Variable::Kind::loop &&
        !scope_.context.hasSameType(type, scope_.context.LongTy)) {
      out << "static_cast<" << outside_type(type) << ">(" << variable->name << ")";
    } else {
      out << variable->name;
    }
    return true;
  }

  // Clang would write 0.1 with seventeen digits.
  bool print_as_spelt(const clang::Stmt& literal, llvm::raw_ostream& out) const {
    const clang::SourceManager& sources = scope_.context.getSourceManager();
    llvm::SmallString<32> buffer;
    out << clang::Lexer::getSpelling(sources.getSpellingLoc(literal.getBeginLoc()), buffer, sources,
                                     scope_.context.getLangOpts());
    return true;
  }

  const LoopScope& scope_;
  clang::PrintingPolicy policy_;
};

}  // namespace furl::compiler::reader
