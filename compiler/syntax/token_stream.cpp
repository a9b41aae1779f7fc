#include "syntax/token_stream.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "syntax/spelling.hpp"
#include "syntax/tree_builder.hpp"

namespace furl::compiler {
namespace {

using Kind = Parser::token;
using Symbol = Parser::symbol_kind;
using Symbols = std::vector<Parser::symbol_kind_type>;

bool has(const Symbols& symbols, Parser::symbol_kind_type symbol) {
  return std::find(symbols.begin(), symbols.end(), symbol) != symbols.end();
}

bool is_one_of(TokenKind kind, std::initializer_list<TokenKind> kinds) {
  return std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
}

/// For each token, whether it comes after the start of a task class and before a body's end.
/// Outside a class, a name is never followed by a parenthesis.
std::vector<bool> mark_classes(const std::vector<Token>& tokens) {
  std::vector<bool> marks(tokens.size());
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const Token& last = tokens[i - 1];
    const bool header =
        last.kind == Kind::NAME && last.starts_line && tokens[i].kind == Kind::LEFT_PARENTHESIS;
    marks[i] = header || (marks[i - 1] && last.kind != Kind::BODY_CODE_TEXT);
  }
  return marks;
}

std::string describe(const Token& token) {
  if (token.kind == Kind::YYEOF) return "the end of the file";
  if (is_one_of(token.kind,
                {Kind::STRING, Kind::INLINE_CODE, Kind::CODE_BLOCK, Kind::BODY_CODE_TEXT})) {
    return Parser::symbol_name(Parser::by_kind(token.kind).kind());
  }
  return "'" + token.text + "'";
}

/// The expected tokens in a user's terms. Ways to go on with an expression are left out.
std::vector<std::string> alternatives(Symbols expected) {
  std::vector<std::string> words;
  const auto sum_up = [&](Parser::symbol_kind_type sign, const Words& terms, const Symbols& rest) {
    if (!has(expected, sign)) return;
    std::erase_if(expected, [&](auto symbol) { return symbol == sign || has(rest, symbol); });
    words.insert(words.end(), terms.begin(), terms.end());
  };
  if (has(expected, Symbol::S_STAR)) {
    std::erase_if(expected, [&](auto symbol) {
      return (symbol >= Symbol::S_STAR && symbol <= Symbol::S_OR) || symbol == Symbol::S_DOTS ||
             symbol == Symbol::S_RIGHT_ARROW;
    });
    if (expected.size() > 1) std::erase(expected, Symbol::S_QUESTION);
  }
  sum_up(Symbol::S_INTEGER, {has(expected, Symbol::S_NEW) ? "a guard" : "an expression"},
         {Symbol::S_NAME, Symbol::S_DOTTED_NAME, Symbol::S_STRING, Symbol::S_INLINE_CODE,
          Symbol::S_LEFT_PARENTHESIS, Symbol::S_NOT, Symbol::S_MINUS, Symbol::S_LEFT_BRACKET});
  sum_up(Symbol::S_NEW, {"a task's flow", "a collection", "NEW", "NULL"},
         {Symbol::S_NULL_DATA, Symbol::S_NAME, Symbol::S_LEFT_BRACKET});
  sum_up(Symbol::S_OPTION, {"a global", "a task class", "a directive"},
         {Symbol::S_ASSUME, Symbol::S_NAME, Symbol::S_CODE_BLOCK, Symbol::S_YYEOF});
  sum_up(Symbol::S_READ, {"a flow"},
         {Symbol::S_WRITE, Symbol::S_RW, Symbol::S_CTL, Symbol::S_NAME});
  sum_up(Symbol::S_SIMCOST, {"a definition", "an affinity such as ': A(k)'"},
         {Symbol::S_NAME, Symbol::S_COLON, Symbol::S_LEFT_BRACKET});
  std::erase(expected, Symbol::S_DOTTED_NAME);
  for (const Parser::symbol_kind_type symbol : expected) {
    const std::string name = Parser::symbol_name(symbol);
    words.push_back(name.size() <= 2 ? "'" + name + "'" : name);
  }
  return words;
}

std::string list(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    text += (i == 0 ? "" : i + 1 == words.size() ? " or " : ", ") + words[i];
  }
  return text;
}

/// Advice for the slips that people who know C make, or nothing.
const char* advice(const Token& last, const Token& token, const Symbols& expected) {
  const bool in_formula = has(expected, Symbol::S_STAR) && !token.starts_line;
  if (in_formula && token.kind == Kind::LEFT_ARROW) {
    return "; to compare with a negative number, leave a space: 'k < -1'";
  }
  if (in_formula && token.kind == Kind::ASSIGN) return "; to compare, write '=='";
  if (in_formula && token.kind == Kind::LEFT_PARENTHESIS && !last.starts_line &&
      is_one_of(last.kind, {Kind::NAME, Kind::DOTTED_NAME})) {
    return "; to call a function, use inline C: %{ return f(k); %}";
  }
  if (token.kind == Kind::COMMA && has(expected, Symbol::S_RIGHT_BRACKET)) {
    return "; properties are separated by blanks";
  }
  if (token.kind == Kind::COLON && has(expected, Symbol::S_RIGHT_BRACKET)) {
    return "; put a C++ type in quotes";
  }
  return "";
}

}  // namespace

TokenStream::TokenStream(std::vector<Token> tokens, Diagnostics& diagnostics)
    : tokens_(std::move(tokens)), diagnostics_(&diagnostics), in_class_(mark_classes(tokens_)) {}

Parser::symbol_type TokenStream::next() {
  if (pending_) return {*std::exchange(pending_, std::nullopt), tokens_[next_].location};
  current_ = next_;
  const Token& token = tokens_[current_];
  if (token.kind != Kind::YYEOF) ++next_;

  const Location& at = token.location;
  switch (token.kind) {
    case Kind::NAME:
    case Kind::DOTTED_NAME:
      return {token.kind, Name{token.text, at}, at};
    case Kind::INTEGER:
      return {token.kind, make_integer(token.value, at), at};
    case Kind::STRING:
      return {token.kind, make_text(Expr::Kind::string, token.text, at), at};
    case Kind::INLINE_CODE:
      return {token.kind, make_text(Expr::Kind::code, token.text, at), at};
    case Kind::CODE_BLOCK:
    case Kind::BODY_CODE_TEXT:
      return {token.kind, Code{token.text, at}, at};
    default:
      return {token.kind, at};
  }
}

void TokenStream::recover(const Symbols& expected) {
  if (tokens_[current_].kind != Kind::YYUNDEF) report(expected);
  next_ = std::min(std::max(current_, earliest_resumption_), tokens_.size() - 1);
  while (!(pending_ = resumption_at(next_))) ++next_;
  earliest_resumption_ = next_ + 1;
}

void TokenStream::report(const Symbols& expected) const {
  const Token& token = tokens_[current_];
  const Token& last = tokens_[current_ == 0 ? 0 : current_ - 1];
  diagnostics_->error(token.location,
                      fmt::format("expected {}, but found {}{}", list(alternatives(expected)),
                                  describe(token), advice(last, token, expected)));
}

std::optional<TokenKind> TokenStream::resumption_at(std::size_t position) const {
  const Token& token = tokens_[position];
  if (token.kind == Kind::BODY) return Kind::RESUME_AT_FLOWS;
  if (is_one_of(token.kind, {Kind::YYEOF, Kind::OPTION, Kind::ASSUME, Kind::CODE_BLOCK})) {
    return Kind::RESUME_AT_ITEM;
  }
  if (!token.starts_line) return std::nullopt;
  if (in_class_[position]) {
    if (is_one_of(token.kind, {Kind::LEFT_ARROW, Kind::RIGHT_ARROW, Kind::SEMICOLON, Kind::READ,
                               Kind::WRITE, Kind::RW, Kind::CTL})) {
      return Kind::RESUME_AT_FLOWS;
    }
  } else if (token.kind == Kind::NAME &&
             is_one_of(tokens_[position + 1].kind, {Kind::LEFT_BRACKET, Kind::LEFT_PARENTHESIS})) {
    return Kind::RESUME_AT_ITEM;
  }
  return std::nullopt;
}

}  // namespace furl::compiler
