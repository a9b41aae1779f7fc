#include "syntax/spelling.hpp"

#include <algorithm>
#include <numeric>

namespace furl::compiler {
namespace {

constexpr std::size_t max_edits = 3;
constexpr std::size_t max_length = 100;  // The cost is quadratic, and nobody types longer names.

/// Insertions, deletions, substitutions and swaps of neighbours each count as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, substitution});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string_view nearest(std::string_view word, const Words& candidates) {
  if (word.size() > max_length) return {};
  const std::string lower = lower_case(word);
  std::string_view best;
  std::size_t best_distance = max_edits + 1;
  for (const std::string_view candidate : candidates) {
    if (candidate == word || candidate.size() > max_length) continue;
    const std::size_t distance = edit_distance(lower, lower_case(candidate));
    // One edit in three letters; a two-letter name may also have gained or lost a letter.
    const std::size_t longer = std::max(word.size(), candidate.size());
    const std::size_t allowed = longer == 2 && word.size() != candidate.size() ? 1 : longer / 3;
    if (distance <= allowed && distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, const Words& candidates) {
  const std::string_view guess = nearest(word, candidates);
  return guess.empty() ? "" : "; did you mean '" + std::string(guess) + "'?";
}

}  // namespace furl::compiler
