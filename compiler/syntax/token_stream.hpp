// Feeds tokens to the parser, and gets it going again after a syntax error.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "syntax/token_list.hpp"

namespace furl::compiler {

/// Newlines mean nothing to the grammar, but they are the best guide to where a mistake ends. So
/// the place to resume at is chosen here, and the grammar only learns what kind of place it is.
class TokenStream {
 public:
  TokenStream(std::vector<Token> tokens, Diagnostics& diagnostics);

  Parser::symbol_type next();

  /// Reports that the last token is none of `expected`, and skips to a place to resume at.
  void recover(const std::vector<Parser::symbol_kind_type>& expected);

 private:
  void report(const std::vector<Parser::symbol_kind_type>& expected) const;
  [[nodiscard]] std::optional<TokenKind> resumption_at(std::size_t position) const;

  std::vector<Token> tokens_;
  Diagnostics* diagnostics_;
  std::vector<bool> in_class_;
  std::size_t current_ = 0;
  std::size_t next_ = 0;
  std::size_t earliest_resumption_ = 0;  // only rises, so that recovery always ends
  std::optional<TokenKind> pending_;
};

}  // namespace furl::compiler
