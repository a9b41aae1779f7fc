#include "analysis/c_text.hpp"

#include <algorithm>

#include "analysis/cpp_type.hpp"

namespace furl::compiler {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view blanks = " \t\n";

// A quote that its line does not close is an apostrophe or a digit separator.
std::size_t end_of_literal(std::string_view text, std::size_t start) {
  for (std::size_t i = start + 1; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == text[start]) return i;
    if (text[i] == '\\') ++i;
  }
  return start;
}

std::string blanked(std::string_view text, bool keeps_literals) {
  std::string result(text);
  const auto blank = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) result[i] = text[i] == '\n' ? '\n' : ' ';
  };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view start = text.substr(i, 2);
    if (start == "//" || start == "/*") {
      const std::string_view closer = start == "//" ? "\n" : "*/";
      const std::size_t close = text.find(closer, i + 2);
      const std::size_t end = close == none ? text.size() : close + closer.size();
      blank(i, end);
      i = end - 1;
    } else if (text[i] == '"' || text[i] == '\'') {
      const std::size_t end = end_of_literal(text, i);
      if (!keeps_literals) blank(i + 1, end);
      i = end;
    }
  }
  return result;
}

bool starts_word(std::string_view text, std::size_t at) {
  return at == 0 || !is_identifier_character(text[at - 1]);
}

// If `opener` comes next, the place of the `closer` that matches it.
std::size_t end_of_next(std::string_view code, std::size_t from, char opener, char closer) {
  const std::size_t start = code.find_first_not_of(blanks, from);
  if (start == none || code[start] != opener) return none;
  int depth = 0;
  for (std::size_t i = start; i < code.size(); ++i) {
    if (code[i] == opener) ++depth;
    if (code[i] == closer && --depth == 0) return i;
  }
  return none;
}

}  // namespace

std::string without_comments(std::string_view text) { return blanked(text, true); }
std::string only_code(std::string_view text) { return blanked(text, false); }

std::vector<std::size_t> places_of(std::string_view text, std::string_view word) {
  std::vector<std::size_t> places;
  for (std::size_t at = text.find(word); at != none; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    const bool ends_word = end == text.size() || !is_identifier_character(text[end]);
    if (starts_word(text, at) && ends_word) places.push_back(at);
  }
  return places;
}

bool has_word_starting(std::string_view text, std::string_view start) {
  for (std::size_t at = text.find(start); at != none; at = text.find(start, at + 1)) {
    if (starts_word(text, at)) return true;
  }
  return false;
}

bool is_followed(std::string_view text, std::string_view word) {
  return std::ranges::any_of(places_of(text, word), [&](std::size_t at) {
    const std::size_t next = text.find_first_not_of(" \t", at + word.size());
    return next != none && text.substr(next, 2) == "->";
  });
}

bool is_used_as_member(std::string_view text, std::string_view word) {
  return std::ranges::any_of(places_of(text, word), [&](std::size_t at) {
    const std::string before = trimmed(text.substr(0, at));
    return before.ends_with('.') || before.ends_with("->");
  });
}

std::string with_body_replaced(std::string text, std::string_view name, std::string_view body) {
  const std::string code = only_code(text);
  for (const std::size_t at : places_of(code, name)) {
    const std::size_t head_end = end_of_next(code, at + name.size(), '(', ')');
    const std::size_t end = head_end == none ? none : end_of_next(code, head_end + 1, '{', '}');
    if (end == none) continue;
    const std::size_t start = code.find('{', head_end) + 1;
    const auto lines = std::ranges::count(code.substr(start, end - start), '\n');
    return text.replace(start, end - start, std::string(body) + std::string(lines, '\n'));
  }
  return text;
}

}  // namespace furl::compiler
