#include "emit/code_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace furl::compiler {

CodeWriter::CodeWriter(Names& names, const std::string& source_path, int depth)
    : names_(names), source_literal_(string_literal(source_path)), depth_(depth) {}

std::string CodeWriter::with_names(std::string_view pattern) {
  std::string result;
  for (std::size_t mark = 0; (mark = pattern.find('$')) != std::string_view::npos;) {
    const std::size_t end = std::min(
        pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", mark + 1), pattern.size());
    result += pattern.substr(0, mark);
    result += names_.own(std::string(pattern.substr(mark + 1, end - mark - 1)));
    pattern.remove_prefix(end);
  }
  return result += pattern;
}

void CodeWriter::add(const std::string& text) {
  add_lines(text.starts_with('#') ? text : std::string(2 * std::size_t(depth_), ' ') + text);
}

void CodeWriter::add_lines(const std::string& text) {
  std::istringstream lines(text);
  for (std::string next; std::getline(lines, next);) lines_.push_back(next);
}

void CodeWriter::open_block() {
  add("{");
  ++depth_;
}

void CodeWriter::close(std::string_view after) {
  --depth_;
  add("}" + std::string(after));
}

void CodeWriter::otherwise() {
  close(" else {");
  ++depth_;
}

void CodeWriter::close_to(int depth) {
  while (depth_ > depth) close();
}

// On one line, and without the backslash that would continue it.
void CodeWriter::comment(std::string_view text) {
  std::string flat = "//";
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) flat += " " + word;
  std::ranges::replace(flat, '\\', '/');
  add(flat);
}

void CodeWriter::blame(const Location& location) {
  add(fmt::format("#line {} {}", std::max(location.line, 1), source_literal_));
}

void CodeWriter::stop_blaming() {
  returns_.push_back(lines_.size());
  blank();
}

void CodeWriter::user_code(const std::string& text, const Location& location) {
  blame(location);
  add_lines(std::string(std::max(location.column - 1, 0), ' ') + text);
  if (lines_.back().ends_with('\\')) blank();
  stop_blaming();
}

void CodeWriter::end_conditional() {
  add("#endif");
  stop_blaming();
}

void CodeWriter::append(const CodeWriter& other) {
  for (const std::size_t at : other.returns_) returns_.push_back(lines_.size() + at);
  lines_.insert(lines_.end(), other.lines_.begin(), other.lines_.end());
}

std::string CodeWriter::text(const std::string& own_path) const {
  std::string whole;
  auto next_return = returns_.begin();
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (next_return != returns_.end() && *next_return == i) {
      ++next_return;
      whole += fmt::format("#line {} {}", i + 2, string_literal(own_path));
    }
    whole += lines_[i] + '\n';
  }
  return whole;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ') {
      literal += fmt::format("\\{:03o}", byte);
    } else {
      if (c == '"' || c == '\\' || (c == '?' && literal.ends_with('?'))) literal += '\\';
      literal += c;
    }
  }
  return literal + '"';
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

}  // namespace furl::compiler
