// The reader's part in `furlc from-loops`: parses a whole file, and describes one function of it.
#pragma once

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>

#include <cstdlib>

#include "clang/reader/loops/late_names.hpp"
#include "clang/reader/loops/prologue.hpp"
#include "clang/reader/loops/statements.hpp"

namespace furl::compiler::reader {

[[noreturn]] inline void answer(const Nest& nest) {
  llvm::outs() << encode(nest);
  llvm::outs().flush();
  std::_Exit(0);
}

class NestReader : public clang::ASTConsumer {
 public:
  NestReader(std::string function, const std::string& errors)
      : function_(std::move(function)), errors_(errors) {}

  // Most of the time would go into the bodies in headers.
  bool shouldSkipFunctionBody(clang::Decl* function) override {
    return !is_in_main_file(*function);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    Nest nest;
    if (context.getDiagnostics().hasErrorOccurred()) {
      nest.failure = "Clang cannot compile it:\n" + llvm::StringRef(errors_).rtrim().str();
      answer(nest);
    }
    search(*context.getTranslationUnitDecl(), "");
    nest.failure = objection();
    if (!nest.failure.empty()) answer(nest);
    nest.name = found_name_;
    LoopWalker(*found_[0], nest).run();
    if (nest.refusals.empty()) add_prologue(*found_[0], nest);
    answer(nest);
  }

 private:
  static void add_prologue(const clang::FunctionDecl& loops, Nest& nest) {
    try {
      const UsedWords words = words_of(nest);
      PrologueWriter prologue(loops, words.all);
      nest.prologue = prologue.write();
      LateNames(loops, words.unqualified, prologue).check();
    } catch (const Refused& refused) {
      nest.refusals.push_back({LoopScope(loops, nest).locate(refused.where), refused.reason});
    }
  }

  void search(const clang::DeclContext& context, const std::string& prefix) {
    for (const clang::Decl* const declaration : context.decls()) {
      if (!is_in_main_file(*declaration)) continue;
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(declaration);
        const bool is_named = space != nullptr && !space->isAnonymousNamespace();
        search(*llvm::cast<clang::DeclContext>(declaration),
               is_named ? prefix + space->getNameAsString() + "::" : prefix);
      }
      const clang::FunctionDecl* const function = declaration->getAsFunction();
      if (function == nullptr || !function->doesThisDeclarationHaveABody() ||
          function->isOutOfLine()) {
        continue;
      }
      const std::string name = prefix + function->getNameAsString();
      names_.push_back(name);
      const std::string ending = function_.starts_with("::") ? function_ : "::" + function_;
      if (function_.starts_with("::") ? "::" + name != ending : !("::" + name).ends_with(ending)) {
        continue;
      }
      found_.push_back(function);
      found_name_ = name;
    }
  }

  [[nodiscard]] std::string objection() const {
    if (found_.empty()) {
      return "it defines no free function '" + function_ + "'" +
             did_you_mean(function_, Words(names_.begin(), names_.end()));
    }
    if (found_.size() > 1) {
      return "it defines several functions '" + function_ + "'; add the namespace, or rename one";
    }
    return found_[0]->isTemplated() ? "'" + function_ + "' is a template; write it for one type"
                                    : "";
  }

  std::string function_;
  const std::string& errors_;
  std::vector<std::string> names_;
  std::vector<const clang::FunctionDecl*> found_;
  std::string found_name_;
};

class NestAction : public clang::ASTFrontendAction {
 public:
  explicit NestAction(std::string function) : function_(std::move(function)) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    auto printer =
        std::make_unique<clang::TextDiagnosticPrinter>(stream_, &compiler.getDiagnosticOpts());
    printer->BeginSourceFile(compiler.getLangOpts(), &compiler.getPreprocessor());
    compiler.getDiagnostics().setClient(printer.release());
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<NestReader>(function_, errors_);
  }

  std::string function_;
  std::string errors_;
  llvm::raw_string_ostream stream_{errors_};
};

}  // namespace furl::compiler::reader
