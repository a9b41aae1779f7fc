#include "command_line.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdio>
#include <limits>

namespace furl::bench {

std::string Words::text(const std::string& name) {
  if (next_ == words_.size()) throw UsageError(name + " is missing");
  return words_[next_++];
}

Index Words::large_number(const std::string& name, Index least, Index most) {
  const std::string word = text(name);
  Index value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || *end != '\0' || value < least || value > most) {
    throw UsageError(fmt::format("{} must be from {} to {}, not '{}'", name, least, most, word));
  }
  return value;
}

int Words::number(const std::string& name, int least, std::optional<int> fallback) {
  if (fallback && next_ == words_.size()) return *fallback;
  return static_cast<int>(large_number(name, least, std::numeric_limits<int>::max()));
}

std::string Words::routine(const std::vector<std::string>& known) {
  std::string word = text("ROUTINE");
  if (std::ranges::count(known, word) > 0) return word;
  throw UsageError(
      fmt::format("ROUTINE must be one of {}, not '{}'", fmt::join(known, ", "), word));
}

int Words::repeats() {
  const int count = number("REPEATS", 1, 1);
  if (next_ < words_.size()) throw UsageError("unexpected '" + words_[next_] + "'");
  return count;
}

ShapeTrial Words::shape_trial() {
  return {text("SHAPE"), number("N", 1), number("THREADS", 1), number("ITERATIONS", 0, 0),
          repeats()};
}

Trial Words::trial(const std::string& routine, int least_tile) {
  return {routine, number("N", 1), number("TILE", least_tile), number("GRID_ROWS", 0), repeats()};
}

void print_figures(const Figures& figures) {
  for (const auto& [name, value] : figures) fmt::print("{} {}\n", name, value);
}

int exit_status_of(const std::function<void()>& action) {
  return tools::exit_status_of("furl-bench", action);
}

}  // namespace furl::bench
