// The tokens that the parser saw, macros expanded, and which of them cannot be trusted. After an
// error Clang leaves a plausible tree that lacks the faulty part, so the tree alone does not tell.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clang/reader/conditions.hpp"

namespace furl::compiler::reader {

class Transcript : public clang::DiagnosticConsumer {
 public:
  struct Entry {
    clang::Token token;
    bool is_doubtful = false;

    /// Empty unless it is a name or a keyword.
    [[nodiscard]] llvm::StringRef word() const {
      const clang::IdentifierInfo* name = token.getIdentifierInfo();
      return name != nullptr ? name->getName() : "";
    }
  };
  using Entries = std::span<const Entry>;

  void follow(clang::Preprocessor& preprocessor) {
    preprocessor_ = &preprocessor;
    auto conditions = std::make_unique<Conditions>(preprocessor);
    preprocessor.setTokenWatcher([this, seen = conditions.get()](const clang::Token& token) {
      if (token.isAnnotation() || token.is(clang::tok::eof)) return;
      places_[token.getLocation()] = entries_.size();
      entries_.push_back({token, seen->take_doubt()});
    });
    preprocessor.addPPCallbacks(std::move(conditions));
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error || entries_.empty() ||
        diagnostic.getID() == clang::diag::err_pp_file_not_found) {
      return;
    }
    const auto place = places_.find(diagnostic.getLocation());
    entries_[place != places_.end() ? place->second : entries_.size() - 1].is_doubtful = true;
  }

  /// Clang drops a use of a faulty declaration without another error. Call after parsing.
  void doubt_invalid_names(const clang::DeclContext& unit) {
    llvm::DenseSet<const clang::IdentifierInfo*> names;
    find_invalid_names(unit, names);
    names.erase(nullptr);
    for (Entry& entry : entries_) {
      entry.is_doubtful |= names.contains(entry.token.getIdentifierInfo());
    }
  }

  /// Empty if the range does not start and end at tokens.
  [[nodiscard]] Entries within(clang::SourceRange range) const {
    const auto first = places_.find(range.getBegin());
    const auto last = places_.find(range.getEnd());
    if (first == places_.end() || last == places_.end() || last->second < first->second) return {};
    return Entries(entries_).subspan(first->second, last->second - first->second + 1);
  }

  [[nodiscard]] bool trusts(const clang::Decl& declaration) const {
    const Entries entries = within(declaration.getSourceRange());
    return !declaration.isInvalidDecl() && !entries.empty() &&
           std::ranges::none_of(entries, &Entry::is_doubtful);
  }

  /// With a blank between tokens.
  [[nodiscard]] std::string spelling(Entries entries) const {
    std::string text;
    for (const Entry& entry : entries) {
      text += (text.empty() ? "" : " ") + preprocessor_->getSpelling(entry.token);
    }
    return text;
  }

 private:
  static void find_invalid_names(const clang::DeclContext& context,
                                 llvm::DenseSet<const clang::IdentifierInfo*>& names) {
    for (const clang::Decl* declaration : context.decls()) {
      const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
      if (named != nullptr && named->isInvalidDecl()) names.insert(named->getIdentifier());
      const auto* inner = llvm::dyn_cast<clang::DeclContext>(declaration);
      if (inner != nullptr && !inner->isFunctionOrMethod()) find_invalid_names(*inner, names);
    }
  }

  clang::Preprocessor* preprocessor_ = nullptr;
  std::vector<Entry> entries_;
  llvm::DenseMap<clang::SourceLocation, std::size_t> places_;
};

}  // namespace furl::compiler::reader
