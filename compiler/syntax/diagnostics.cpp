#include "syntax/diagnostics.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace furl::compiler {
namespace {

constexpr int max_shown = 50;
constexpr std::size_t context_bytes = 160;  // shown on each side of the caret

/// An error or a warning with its notes.
using Group = std::span<const Diagnostic>;

std::vector<Group> groups_in_file_order(Group entries) {
  std::vector<Group> groups;
  while (!entries.empty()) {
    std::size_t size = 1;
    while (size < entries.size() && entries[size].severity == Severity::note) ++size;
    groups.push_back(entries.first(size));
    entries = entries.subspan(size);
  }
  std::stable_sort(groups.begin(), groups.end(), [](Group a, Group b) {
    return std::pair(a[0].location.line, a[0].location.column) <
           std::pair(b[0].location.line, b[0].location.column);
  });
  return groups;
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// How many cells of a terminal the UTF-8 character at the start of `text` takes.
int width_of(std::string_view text) {
  const auto between = [&](std::string_view first, std::string_view end) {
    return text >= first && text < end;
  };
  if (continues_character(text[0]) || between("\u0300", "\u0370")) return 0;  // or an accent
  const bool wide = between("\u2E80", "\uA4D0") || between("\uAC00", "\uD7A4") ||
                    between("\uFF01", "\uFF61") || between("\U0001F300", "\U0001FB00");
  return wide ? 2 : 1;
}

/// The line that goes under `line`. Tabs are copied, so that it fits whatever their width.
std::string underline(std::string_view line, std::size_t begin, std::size_t end) {
  std::string marks;
  for (std::size_t i = 0; i < begin; ++i) {
    marks.append(width_of(line.substr(i)), line[i] == '\t' ? '\t' : ' ');
  }
  marks += '^';
  for (std::size_t i = begin + 1; i < std::min(end, line.size()); ++i) {
    marks.append(width_of(line.substr(i)), line[i] == '\t' ? '\t' : '~');
  }
  return marks;
}

std::string_view line_of(std::string_view text, int number) {
  for (int line = 1; line < number; ++line) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find('\n'));
}

std::string excerpt(std::string_view text, const Location& location) {
  const std::string_view whole = line_of(text, location.line);
  const std::size_t begin = std::min<std::size_t>(std::max(location.column, 1) - 1, whole.size());
  const std::size_t end = location.end_line > location.line
                              ? whole.size()
                              : std::max<std::size_t>(std::max(location.end_column, 1) - 1, begin);

  std::size_t first = begin - std::min(begin, context_bytes);
  std::size_t last = std::min(begin + context_bytes, whole.size());
  while (first > 0 && continues_character(whole[first])) --first;
  while (last < whole.size() && continues_character(whole[last])) ++last;

  std::string line(whole.substr(first, last - first));
  for (char& c : line) {
    if (c != '\t' && (static_cast<unsigned char>(c) < ' ' || c == '\x7F')) c = '?';
  }
  return fmt::format("{:5} | {}\n      | {}\n", location.line, line,
                     underline(line, begin - first, end - first));
}

std::string render(const Source& source, const Diagnostic& entry) {
  const char* severity = entry.severity == Severity::error     ? "error"
                         : entry.severity == Severity::warning ? "warning"
                                                               : "note";
  const Location& at = entry.location;
  if (at.line == 0) return fmt::format("{}: {}: {}\n", source.path, severity, entry.message);
  return fmt::format("{}:{}:{}: {}: {}\n{}", source.path, at.line, at.column, severity,
                     entry.message, excerpt(source.text, at));
}

}  // namespace

void Diagnostics::error(Location location, std::string message) {
  entries_.push_back({Severity::error, location, std::move(message)});
  has_errors_ = true;
}

void Diagnostics::warning(Location location, std::string message) {
  entries_.push_back({Severity::warning, location, std::move(message)});
}

void Diagnostics::note(Location location, std::string message) {
  entries_.push_back({Severity::note, location, std::move(message)});
}

std::string Diagnostics::text() const {
  std::string result;
  int errors = 0;
  int others = 0;
  for (const Group group : groups_in_file_order(entries_)) {
    int& count = group[0].severity == Severity::error ? errors : others;
    if (++count > max_shown) continue;
    for (const Diagnostic& entry : group) result += render(*source_, entry);
  }
  for (const auto& [count, kind] : {std::pair(others, "warnings"), std::pair(errors, "errors")}) {
    if (count <= max_shown) continue;
    result += fmt::format("{}: note: {} of {} {} shown\n", source_->path, max_shown, count, kind);
  }
  return result;
}

}  // namespace furl::compiler
