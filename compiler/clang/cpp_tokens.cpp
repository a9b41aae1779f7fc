#include "clang/cpp_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace furl::compiler {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::size_t length_through(std::string_view code, std::string_view end, std::size_t from) {
  const std::size_t found = code.find(end, from);
  return found == std::string_view::npos ? code.size() : found + end.size();
}

/// A quote that its line does not close stands alone, as in the prose under an `#if 0`.
std::size_t quoted_length(std::string_view code) {
  for (std::size_t i = 1; i < code.size() && code[i] != '\n'; ++i) {
    if (code[i] == code[0]) return i + 1;
    if (code[i] == '\\') ++i;
  }
  return 1;
}

std::size_t word_length(std::string_view code) {
  const bool is_number = std::isdigit(static_cast<unsigned char>(code[0])) != 0;
  const auto continues = [&](char c) {
    return is_word_character(c) || (is_number && (c == '.' || c == '\''));
  };
  return std::ranges::find_if_not(code, continues) - code.begin();
}

std::size_t token_length(std::string_view code) {
  if (code.starts_with("R\"")) {
    const std::size_t open = length_through(code, "(", 2);
    return length_through(code, ")" + std::string(code.substr(2, open - 3)) + '"', open);
  }
  if (is_word_character(code[0])) return word_length(code);
  if (code[0] == '"' || code[0] == '\'') return quoted_length(code);
  if (code.size() < 2 || std::ispunct(static_cast<unsigned char>(code[1])) == 0) return 1;
  constexpr std::string_view pairs = "-> :: ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ";
  return pairs.find(code.substr(0, 2)) != std::string_view::npos ? 2 : 1;
}

}  // namespace

Words cpp_tokens(std::string_view code) {
  Words tokens;
  while (!code.empty()) {
    std::size_t length = 1;
    if (code.starts_with("//")) {
      length = length_through(code, "\n", 2);
    } else if (code.starts_with("/*")) {
      length = length_through(code, "*/", 2);
    } else if (std::isspace(static_cast<unsigned char>(code[0])) == 0 && code[0] != '\\') {
      length = token_length(code);
      tokens.push_back(code.substr(0, length));
    }
    code.remove_prefix(length);
  }
  return tokens;
}

bool is_balanced(const Words& tokens) {
  constexpr std::string_view opening = "([{";
  constexpr std::string_view closing = ")]}";
  std::string expected;
  for (const std::string_view token : tokens) {
    if (const std::size_t kind = opening.find(token[0]); kind != std::string_view::npos) {
      expected += closing[kind];
    } else if (closing.find(token[0]) != std::string_view::npos) {
      if (!expected.ends_with(token)) return false;
      expected.pop_back();
    }
  }
  return expected.empty();
}

}  // namespace furl::compiler
