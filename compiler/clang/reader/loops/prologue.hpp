// Makes a prologue of a C++ file, by leaving out what the bodies do not need, and the definitions
// that the linker would find twice. Working on the text keeps its macros and conditions intact.
#pragma once

#include <span>

#include "clang/reader/loops/scope.hpp"

namespace furl::compiler::reader {

class PrologueWriter {
 public:
  /// `words` are those of the bodies.
  PrologueWriter(const clang::FunctionDecl& loops, const std::set<std::string>& words)
      : loops_(loops),
        sources_(loops.getASTContext().getSourceManager()),
        words_(words),
        mentioned_(words) {
    read_tokens();
  }

  /// Throws Refused.
  std::string write() {
    divide(*loops_.getASTContext().getTranslationUnitDecl(), 0, {});
    for (const Piece& piece : pieces_) claim_directives(piece);
    keep_directives();
    while (keep_mentioned()) continue;
    drop_late_directives();
    check_late_macros();
    std::string text;
    for (const Token& token : tokens_) {
      if (token.is_kept) append(text, token);
    }
    return text + "\n";
  }

  /// Whether write() kept the #include line that brings `declaration`.
  [[nodiscard]] bool includes(const clang::Decl& declaration) const {
    clang::SourceLocation at = sources_.getExpansionLoc(declaration.getLocation());
    while (at.isValid() && !sources_.isWrittenInMainFile(at)) {
      at = sources_.getExpansionLoc(sources_.getIncludeLoc(sources_.getFileID(at)));
    }
    return at.isValid() && tokens_[place_of(at)].is_kept;
  }

 private:
  struct Token {
    unsigned offset;
    std::string blank;  ///< What comes before it, without comments.
    std::string text;
    std::string directive;  ///< The kind of directive that it is part of, or nothing.
    bool starts_directive = false;
    bool is_claimed = false;  ///< Part of a directive that stays or goes with the code around it.
    bool is_kept = false;
  };

  /// Tokens that stay or go together: a declaration, with whatever follows the one before.
  struct Piece {
    std::size_t begin;
    std::size_t end;
    std::vector<const clang::Decl*> declarations;
    std::vector<std::size_t> enclosure;  ///< The tokens of the namespaces around it.
  };

  void read_tokens() {
    const clang::FileID file = sources_.getMainFileID();
    const llvm::StringRef text = sources_.getBufferData(file);
    clang::Lexer lexer(file, sources_.getBufferOrFake(file), sources_,
                       loops_.getASTContext().getLangOpts());
    std::size_t end = 0;
    std::string directive;
    for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
      const unsigned offset = sources_.getFileOffset(token.getLocation());
      if (token.isAtStartOfLine()) directive = token.is(clang::tok::hash) ? "#" : "";
      tokens_.push_back({offset, blank_for(text.slice(end, offset), token, !directive.empty()),
                         text.substr(offset, token.getLength()).str(), directive});
      tokens_.back().starts_directive = token.isAtStartOfLine() && token.is(clang::tok::hash);
      if (directive == "#" && token.isNot(clang::tok::hash)) {
        directive += tokens_.back().text;
        for (Token& part : std::span(tokens_).last(2)) part.directive = directive;
      }
      end = offset + token.getLength();
    }
  }

  static std::string blank_for(llvm::StringRef gap, const clang::Token& token, bool in_directive) {
    if (!gap.contains('\n')) return token.hasLeadingSpace() ? " " : "";
    std::string blank = in_directive && !token.isAtStartOfLine() ? " \\\n"
                        : gap.contains("\n\n")                   ? "\n\n"
                                                                 : "\n";
    for (const char c : gap.rsplit('\n').second) {
      if (c != ' ' && c != '\t') break;
      blank += c == '\t' ? "  " : " ";
    }
    return blank;
  }

  /// The token at which something begins, or with `at_end` ends, once macros are folded up.
  [[nodiscard]] std::size_t place_of(clang::SourceLocation at, bool at_end = false) const {
    const clang::CharSourceRange range = sources_.getExpansionRange(at);
    const unsigned offset = sources_.getFileOffset(at_end ? range.getEnd() : range.getBegin());
    return std::ranges::upper_bound(tokens_, offset, {}, &Token::offset) - tokens_.begin() - 1;
  }

  void divide(const clang::DeclContext& context, std::size_t next,
              const std::vector<std::size_t>& enclosure) {
    for (const clang::Decl* declaration : context.decls()) {
      if (declaration->isImplicit() || !is_in_main_file(*declaration)) continue;
      const std::size_t first = place_of(declaration->getBeginLoc());
      std::size_t end = place_of(declaration->getEndLoc(), true) + 1;
      const auto* linkage = llvm::dyn_cast<clang::LinkageSpecDecl>(declaration);
      if (linkage != nullptr && !linkage->hasBraces()) declaration = *linkage->decls_begin();
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration) &&
          tokens_[end - 1].text == "}") {
        std::vector<std::size_t> inner = enclosure;
        inner.push_back(end - 1);
        // In `namespace a::b {`, the inner one begins within the head of the outer.
        if (first >= next) {
          do inner.push_back(next);
          while (next + 1 < end && tokens_[next++].text != "{");
        }
        divide(*llvm::cast<clang::DeclContext>(declaration), next, inner);
      } else {
        if (end < tokens_.size() && tokens_[end].text == ";") ++end;
        if (first >= next || pieces_.empty()) pieces_.push_back({next, end, {}, enclosure});
        pieces_.back().end = end = std::max(end, pieces_.back().end);
        pieces_.back().declarations.push_back(declaration);
      }
      next = end;
    }
  }

  // A #pragma or #include within a declaration is part of it, and some pragmas are about the next.
  void claim_directives(const Piece& piece) {
    const std::size_t first = place_of(piece.declarations.front()->getBeginLoc());
    bool claims = false;
    for (std::size_t i = piece.begin; i < piece.end; ++i) {
      if (tokens_[i].starts_directive) {
        const bool is_about_next = reads(i, "#pragma omp declare simd") ||
                                   reads(i, "#pragma omp declare variant") ||
                                   reads(i, "#pragma acc routine");
        const bool is_about_macro = reads(i, "#pragma push_macro") || reads(i, "#pragma pop_macro");
        claims = is_about_next || (i > first && !is_about_macro &&
                                   contains({"#pragma", "#include"}, tokens_[i].directive));
      }
      tokens_[i].is_claimed = claims && !tokens_[i].directive.empty();
    }
  }

  /// Whether the directive at `place` begins with these words.
  [[nodiscard]] bool reads(std::size_t place, std::string_view words) const {
    std::string text = "#";
    while (++place < tokens_.size() && text.size() < words.size()) {
      text += (text == "#" ? "" : " ") + tokens_[place].text;
    }
    return text == words;
  }

  static bool is_linked(const clang::Decl& declaration) {
    clang::ASTContext& context = declaration.getASTContext();
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      return function->doesThisDeclarationHaveABody() && !function->isTemplated() &&
             context.GetGVALinkageForFunction(function) == clang::GVA_StrongExternal;
    }
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    return variable != nullptr && !variable->isTemplated() &&
           variable->isThisDeclarationADefinition() == clang::VarDecl::Definition &&
           context.GetGVALinkageForVariable(variable) == clang::GVA_StrongExternal;
  }

  static bool needs_definition(const clang::Decl& linked) {
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&linked)) {
      const clang::VarDecl* initialised = nullptr;
      return variable->getAnyInitializer(initialised) != nullptr && initialised == variable &&
             variable->isUsableInConstantExpressions(linked.getASTContext());
    }
    return linked.getAsFunction()->getDeclaredReturnType()->getContainedAutoType() != nullptr;
  }

  [[nodiscard]] bool is_wanted(const clang::Decl* declaration) const {
    if (declaration->getCanonicalDecl() == loops_.getCanonicalDecl()) return false;
    const clang::FunctionDecl* const function = declaration->getAsFunction();
    if (is_linked(*declaration)) {
      // A header may declare it, but for some uses that is not enough.
      if (needs_definition(*declaration)) {
        return declaration->isReferenced() &&
               mentioned_.contains(llvm::cast<clang::NamedDecl>(declaration)->getNameAsString());
      }
      if (declaration->isOutOfLine()) return false;
    }
    if (function == nullptr && !llvm::isa<clang::VarDecl>(declaration)) return true;
    const auto* named = llvm::cast<clang::NamedDecl>(declaration);
    if (named->getIdentifier() == nullptr || named->isCXXClassMember()) return true;
    return mentioned_.contains(named->getNameAsString()) ||
           (function != nullptr && may_be_found_by_argument(*function));
  }

  // As `swap` is, by a template of some library.
  static bool may_be_found_by_argument(const clang::FunctionDecl& function) {
    const auto is_own_class = [](const clang::ParmVarDecl* parameter) {
      const clang::TagDecl* const type = parameter->getType().getNonReferenceType()->getAsTagDecl();
      return type != nullptr && is_in_main_file(*type);
    };
    return function.isUsed() && !function.param_empty() && is_own_class(function.getParamDecl(0));
  }

  void mention(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) mentioned_.insert(tokens_[i].text);
  }

  void keep_directives() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      tokens_[i].is_kept = !is_code(i);
      if (tokens_[i].directive == "#define") mention(i, i + 1);
      if (tokens_[i].directive == "#pragma" && tokens_[i].text == "once") {
        for (Token& part : std::span(tokens_).subspan(i - 2, 3)) part.is_kept = false;
      }
    }
  }

  /// Returns whether there was more to keep.
  bool keep_mentioned() {
    const auto wanted = std::ranges::find_if(pieces_, [&](const Piece& piece) {
      return std::ranges::any_of(piece.declarations, [&](auto* each) { return is_wanted(each); });
    });
    if (wanted == pieces_.end()) return false;
    const bool has_linked =
        std::ranges::any_of(wanted->declarations, [](auto* each) { return is_linked(*each); });
    const std::size_t end = has_linked ? leave_declarations(*wanted) : wanted->end;
    for (std::size_t i = wanted->begin; i < end; ++i) keep_code(i);
    for (const std::size_t i : wanted->enclosure) keep_code(i);
    mention(wanted->begin, end);
    last_needed_ = std::max(last_needed_, end);
    pieces_.erase(wanted);
    return true;
  }

  /// Rewrites the start of a piece so that it defines nothing for the linker. Returns its new end.
  std::size_t leave_declarations(const Piece& piece) {
    for (const clang::Decl* const each : piece.declarations) {
      if (!is_linked(*each) || !needs_definition(*each)) continue;
      throw Refused{each->getLocation(),
                    llvm::isa<clang::VarDecl>(each)
                        ? "the graph would only see this constant declared, without its value; "
                          "make it 'inline constexpr' or 'static'"
                        : "the graph would only see this function declared, without its return "
                          "type; write the type out, or make it 'inline' or 'static'"};
    }
    const clang::Decl& first = *piece.declarations.front();
    const clang::Stmt* const body = first.getBody();
    if (piece.declarations.size() == 1 && body != nullptr && body->getBeginLoc().isFileID()) {
      return end_with(place_of(body->getBeginLoc()), ";");
    }
    // As in `struct Totals { ... } totals;`.
    const std::size_t start = place_of(piece.declarations.back()->getBeginLoc());
    const bool has_type = llvm::isa<clang::TagDecl>(first) && first.getEndLoc().isFileID() &&
                          place_of(first.getBeginLoc()) == start;
    std::string text = has_type ? ";" : "";
    for (const clang::Decl* const each : std::span(piece.declarations).subspan(has_type ? 1 : 0)) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(each);
      if (variable == nullptr || !is_linked(*variable)) {
        throw Refused{each->getLocation(),
                      "the graph needs a declaration from here without its definition; write "
                      "each on its own and without a macro, or make it 'inline' or 'static'"};
      }
      text += (text.empty() ? "" : "\n") + extern_declaration(*variable);
    }
    UsedWords words;
    words.add(text);
    mentioned_.merge(words.all);
    if (has_type) return end_with(place_of(first.getEndLoc()) + 1, text);
    // Specifiers and attributes may come before the place at which Clang has it begin.
    std::size_t place = start;
    while (place > piece.begin && tokens_[place - 1].directive.empty() &&
           !contains({";", "}"}, tokens_[place - 1].text)) {
      --place;
    }
    tokens_[place].text = text;
    return place + 1;
  }

  std::size_t end_with(std::size_t place, const std::string& text) {
    if (tokens_[place - 1].directive.empty()) tokens_[place].blank = "";
    tokens_[place].text = text;
    return place + 1;
  }

  static std::string extern_declaration(const clang::VarDecl& variable) {
    clang::PrintingPolicy policy = variable.getASTContext().getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    std::string text = variable.getNameAsString();
    variable.getType().getAsStringInternal(text, policy);
    if (variable.getTLSKind() != clang::VarDecl::TLS_None) {
      text.insert(0, variable.getTSCSpec() == clang::TSCS___thread ? "__thread " : "thread_local ");
    }
    return (variable.isExternC() ? "extern \"C\" " : "extern ") + text + ";";
  }

  [[nodiscard]] bool is_code(std::size_t place) const {
    return tokens_[place].directive.empty() || tokens_[place].is_claimed;
  }

  void keep_code(std::size_t place) { tokens_[place].is_kept |= is_code(place); }

  // They would reach the bodies, and did not reach the loops.
  void drop_late_directives() {
    const std::size_t end = std::max(last_needed_, place_of(loops_.getEndLoc(), true));
    for (Token& token : std::span(tokens_).subspan(end)) {
      if (contains({"#define", "#undef", "#include"}, token.directive)) token.is_kept = false;
    }
  }

  // One that stays, for the sake of what follows it, must not rewrite the bodies.
  void check_late_macros() const {
    for (std::size_t i = place_of(loops_.getBody()->getBeginLoc()); i + 2 < tokens_.size(); ++i) {
      const Token& name = tokens_[i + 2];
      if (tokens_[i].starts_directive && tokens_[i].is_kept && name.directive == "#define" &&
          words_.contains(name.text)) {
        throw Refused{sources_.getComposedLoc(sources_.getMainFileID(), name.offset),
                      "the graph would see this macro in all its bodies, and the loops do not; "
                      "rename it"};
      }
    }
  }

  /// `%}` would end the prologue, so it is written in two parts that C++ joins again.
  static void append(std::string& text, const Token& token) {
    if (!text.empty()) text += token.blank;
    if (text.ends_with('%') && token.text.starts_with('}')) text += ' ';
    const std::size_t quote = token.text.find('"');
    std::string joint = quote == std::string::npos ? "\\\n" : "\" \"";
    if (quote != std::string::npos && quote > 0 && token.text[quote - 1] == 'R') {
      const std::string mark = token.text.substr(quote + 1, token.text.find('(') - quote - 1);
      joint = ")" + mark + "\" R\"" + mark + "(";
    }
    for (std::size_t i = 0; i < token.text.size(); ++i) {
      text += token.text[i];
      if (token.text.compare(i, 2, "%}") == 0) text += joint;
    }
  }

  const clang::FunctionDecl& loops_;
  const clang::SourceManager& sources_;
  std::set<std::string> words_;
  std::vector<Token> tokens_;
  std::vector<Piece> pieces_;  // Those that have not been kept.
  std::set<std::string> mentioned_;
  std::size_t last_needed_ = 0;
};

}  // namespace furl::compiler::reader
