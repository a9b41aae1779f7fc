// Collects the tokens that the rules of dsl-grammar/jdf.l match.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jdf_parser.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

using TokenKind = Parser::token_kind_type;

struct Token {
  TokenKind kind = Parser::token::YYUNDEF;  ///< YYUNDEF stands for text that has been reported.
  Location location;
  std::string text;  ///< As written, but only the contents of a string or of code.
  std::int64_t value = 0;
  bool starts_line = false;
};

/// All the tokens of `source`. The last is YYEOF.
std::vector<Token> scan(const Source& source, Diagnostics& diagnostics);

/// 1 for on, true and yes, 0 for off, false and no, in any case.
std::optional<int> switch_value(std::string_view word);

/// Far above any real file. Code and comments count as one or none.
inline constexpr std::size_t max_tokens = 100'000;

struct TooManyTokens {
  Location location;
};

/// The functions that add or reject a token apply to the current match.
class TokenList {
 public:
  /// Borrows `text`, whose last line ends in a newline.
  TokenList(std::string_view text, Diagnostics& diagnostics);

  /// Makes the next `length` bytes the current match.
  void advance(std::size_t length);
  /// Shortens the current match.
  void keep(std::size_t length) { end_ = begin_ + length; }

  void add(TokenKind kind);
  TokenKind add_word();
  /// False if the match is no directive, but a remainder such as `%N`.
  bool add_directive();
  void add_integer();
  void add_string();
  void reject(std::string message);
  void reject_character();

  /// Code starts after the current match, and ends before the one that closes it.
  void open_code();
  void open_body();
  void close_code(TokenKind kind);
  void abandon_code(std::string message);

  /// Whether the word BODY has been seen and its code has not begun.
  [[nodiscard]] bool in_body_head() const { return in_body_head_; }

  std::vector<Token> finish();

 private:
  [[nodiscard]] std::string_view match() const { return text_.substr(begin_, end_ - begin_); }
  [[nodiscard]] Location locate(std::size_t begin, std::size_t end) const;
  [[nodiscard]] bool starts_line() const;
  [[nodiscard]] bool starts_body() const;

  std::string_view text_;
  Diagnostics* diagnostics_;
  std::vector<std::size_t> line_starts_;
  std::vector<Token> tokens_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t code_begin_ = 0;
  Location code_opener_;
  Location body_word_;
  bool in_brackets_ = false;
  bool in_body_head_ = false;
};

}  // namespace furl::compiler
