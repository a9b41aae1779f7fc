// Follows the #if lines whose outcome may be another when the file is really compiled, with all its
// headers, other flags and another compiler.
#pragma once

#include <clang/Lex/Lexer.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "clang/cpp_tokens.hpp"
#include "clang/reader/stand_ins.hpp"

namespace furl::compiler::reader {

class Conditions : public clang::PPCallbacks {
 public:
  explicit Conditions(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  /// Call once for each token: whether it, or what was left out before it, is in doubt.
  bool take_doubt() {
    is_at_file_start_ = false;
    return std::exchange(has_new_doubt_, false) || std::ranges::count(open_, true) > 0;
  }

  void FileChanged(clang::SourceLocation, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    is_at_file_start_ = reason == EnterFile;
  }

  void If(clang::SourceLocation, clang::SourceRange condition, ConditionValueKind) override {
    open(!is_settled(condition));
  }

  void Elif(clang::SourceLocation, clang::SourceRange condition, ConditionValueKind value,
            clang::SourceLocation) override {
    if (!open_.empty() && value != CVK_NotEvaluated && !is_settled(condition)) open_.back() = true;
  }

  void Ifdef(clang::SourceLocation, const clang::Token& name,
             const clang::MacroDefinition&) override {
    open(!is_settled(name.getIdentifierInfo()->getName()));
  }

  void Ifndef(clang::SourceLocation, const clang::Token& token,
              const clang::MacroDefinition&) override {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    // A header's guard may also give a default, which is in doubt itself.
    const Words next = tokens_after(token.getLocation(), preprocessor_.getSourceManager());
    const bool is_guard = is_at_file_start_ && next[1] == "define" && next[2] == name.str();
    if (is_guard && !is_settled(name)) doubtful_macros_.emplace(name);
    open(!is_guard && !is_settled(name) && extreme_named(name).empty());
  }

  void Endif(clang::SourceLocation end, clang::SourceLocation start) override {
    if (open_.empty()) return;
    if (open_.back()) {
      has_new_doubt_ = true;
      std::string_view previous;
      for (const std::string_view token : tokens_in({start, end})) {
        if (previous == "define" || previous == "undef") doubtful_macros_.emplace(token);
        previous = token;
      }
    }
    open_.pop_back();
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const llvm::StringRef text = name.getIdentifierInfo()->getName();
    // The unit's lines are not the file's.
    const bool counts = text == "__LINE__" || text == "__COUNTER__";
    const bool is_doubtful = doubtful_macros_.contains(text.str()) && extreme_named(text).empty();
    if (!preprocessor_.isParsingIfOrElifDirective()) has_new_doubt_ |= counts || is_doubtful;
  }

 private:
  void open(bool is_doubtful) {
    open_.push_back(is_doubtful);
    is_at_file_start_ = false;
  }

  [[nodiscard]] Words tokens_in(clang::SourceRange range) const {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    return cpp_tokens(clang::Lexer::getSourceText(sources.getExpansionRange(range), sources,
                                                  preprocessor_.getLangOpts()));
  }

  /// Whether the file, its headers or the flags define the macro, and by no other names.
  [[nodiscard]] bool is_settled(llvm::StringRef name) const {
    if (name == "__cplusplus") return true;
    const clang::MacroInfo* macro =
        preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
    if (macro == nullptr || name.front() == '_' || doubtful_macros_.contains(name.str())) {
      return false;
    }
    return std::ranges::none_of(macro->tokens(), [](const clang::Token& token) {
      return token.is(clang::tok::identifier);
    });
  }

  [[nodiscard]] bool is_settled(clang::SourceRange condition) const {
    const Words tokens = tokens_in(condition);
    return !tokens.empty() && std::ranges::all_of(tokens, [&](std::string_view token) {
      return !clang::isAsciiIdentifierStart(token[0]) || token == "defined" || is_settled(token);
    });
  }

  clang::Preprocessor& preprocessor_;
  std::vector<bool> open_;  ///< Whether each open #if is in doubt.
  std::set<std::string> doubtful_macros_;
  bool has_new_doubt_ = false;
  bool is_at_file_start_ = false;
};

}  // namespace furl::compiler::reader
