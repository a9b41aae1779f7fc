#include "syntax/token_list.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "syntax/spelling.hpp"

namespace furl::compiler {
namespace {

using Kind = Parser::token;

TokenKind keyword_or_name(std::string_view word) {
  if (word == "READ" || word == "RO") return Kind::READ;
  if (word == "WRITE" || word == "WO") return Kind::WRITE;
  if (word == "RW") return Kind::RW;
  if (word == "CTL") return Kind::CTL;
  if (word == "NEW") return Kind::NEW;
  if (word == "NULL") return Kind::NULL_DATA;
  if (word == "SIMCOST") return Kind::SIMCOST;
  return Kind::NAME;
}

/// Other escapes stay as they are, for the C++ compiler to read.
std::string unescape(std::string_view text) {
  constexpr std::string_view letters = "\"\\'nt";
  constexpr std::string_view meanings = "\"\\'\n\t";
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t escape = text[i] == '\\' ? letters.find(text[i + 1]) : std::string::npos;
    if (escape == std::string::npos) {
      result += text[i];
    } else {
      result += meanings[escape];
      ++i;
    }
  }
  return result;
}

}  // namespace

std::optional<int> switch_value(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "on" || lower == "true" || lower == "yes") return 1;
  if (lower == "off" || lower == "false" || lower == "no") return 0;
  return std::nullopt;
}

TokenList::TokenList(std::string_view text, Diagnostics& diagnostics)
    : text_(text), diagnostics_(&diagnostics), line_starts_{0} {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') line_starts_.push_back(i + 1);
  }
}

void TokenList::advance(std::size_t length) {
  begin_ = end_;
  end_ += length;
  if (tokens_.size() > max_tokens) throw TooManyTokens{tokens_.back().location};
}

void TokenList::add(TokenKind kind) {
  if (kind == Kind::LEFT_BRACKET) in_brackets_ = true;
  // No bracket reaches past an input or a body, even if the user forgot to close it.
  if (kind == Kind::RIGHT_BRACKET || kind == Kind::LEFT_ARROW || kind == Kind::BODY) {
    in_brackets_ = false;
  }
  tokens_.push_back({kind, locate(begin_, end_), std::string(match()), 0, starts_line()});
}

TokenKind TokenList::add_word() {
  const std::string_view word = match();
  if (starts_body()) {
    add(Kind::BODY);
    body_word_ = tokens_.back().location;
    in_body_head_ = true;
  } else if (!in_brackets_) {
    add(keyword_or_name(word));
  } else if (const std::optional<int> value = switch_value(word)) {
    add(Kind::INTEGER);
    tokens_.back().value = *value;
  } else {
    add(Kind::NAME);
  }
  return tokens_.back().kind;
}

bool TokenList::add_directive() {
  if (!starts_line()) return false;
  const std::string word = lower_case(match());
  if (word == "%option" || word == "%assume") {
    add(word == "%option" ? Kind::OPTION : Kind::ASSUME);
    return true;
  }
  const std::string guess = did_you_mean(word, {"%option", "%assume"});
  if (!guess.empty()) reject(fmt::format("unknown directive '{}'{}", match(), guess));
  return !guess.empty();
}

void TokenList::add_integer() {
  add(Kind::INTEGER);
  Token& token = tokens_.back();
  const std::string_view digits = match();
  if (std::from_chars(digits.begin(), digits.end(), token.value).ec != std::errc()) {
    diagnostics_->error(token.location, "this number does not fit in 64 bits");
  }
}

void TokenList::add_string() {
  add(Kind::STRING);
  tokens_.back().text = unescape(match().substr(1, match().size() - 2));
}

void TokenList::reject(std::string message) {
  add(Kind::YYUNDEF);
  diagnostics_->error(tokens_.back().location, std::move(message));
}

void TokenList::reject_character() {
  // A run of stray characters, such as a word in another script, is one mistake.
  if (!tokens_.empty() && tokens_.back().kind == Kind::YYUNDEF) {
    const Location here = locate(begin_, end_);
    Location& last = tokens_.back().location;
    if (last.end_line == here.line && last.end_column == here.column) {
      last = spanning(last, here);
      return;
    }
  }
  const auto byte = static_cast<unsigned char>(match()[0]);
  if (match().size() > 1) {
    reject(fmt::format("unexpected character '{}': outside comments and code, use ASCII", match()));
  } else if (byte > ' ' && byte < 0x7F) {
    reject(fmt::format("unexpected character '{}'", match()));
  } else {
    reject(fmt::format("unexpected byte 0x{:02X}", byte));
  }
}

void TokenList::open_code() {
  code_opener_ = locate(begin_, end_);
  code_begin_ = end_;
}

void TokenList::open_body() {
  code_opener_ = body_word_;
  code_begin_ = end_;
  in_body_head_ = false;
  in_brackets_ = false;
}

void TokenList::close_code(TokenKind kind) {
  // Inline C is an operand, so it is underlined with its delimiters.
  const Location location = kind == Kind::INLINE_CODE ? spanning(code_opener_, locate(begin_, end_))
                                                      : locate(code_begin_, begin_);
  tokens_.push_back({kind, location, std::string(text_.substr(code_begin_, begin_ - code_begin_))});
}

void TokenList::abandon_code(std::string message) {
  tokens_.push_back({Kind::YYUNDEF, code_opener_, {}});
  diagnostics_->error(code_opener_, std::move(message));
}

std::vector<Token> TokenList::finish() {
  // Something missing at the end is best shown just after the last thing that is there.
  const std::size_t end = text_.find_last_not_of(" \t\n") + 1;
  tokens_.push_back({Kind::YYEOF, locate(end, end), {}});
  return std::move(tokens_);
}

Location TokenList::locate(std::size_t begin, std::size_t end) const {
  const auto position = [&](std::size_t offset) {
    const auto next = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
    return std::pair(static_cast<int>(next - line_starts_.begin()),
                     static_cast<int>(offset - next[-1]) + 1);
  };
  const auto [line, column] = position(begin);
  const auto [end_line, end_column] = position(end);
  return {line, column, end_line, end_column};
}

bool TokenList::starts_body() const {
  if (!starts_line()) return false;
  if (match() == "BODY") return true;
  // A local or a task class may be called `body`.
  const char next = text_[text_.find_first_not_of(" \t", end_)];
  return !in_brackets_ && lower_case(match()) == "body" && next != '=' && next != '(';
}

bool TokenList::starts_line() const {
  return tokens_.empty() || tokens_.back().location.end_line < locate(begin_, begin_).line;
}

}  // namespace furl::compiler
