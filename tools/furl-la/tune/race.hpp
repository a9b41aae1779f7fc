// Finds the fastest of a few candidates on a machine whose speed changes from second to second.
// Only times that were taken one right after the other are ever compared.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace furl::la::tool {

/// Runs a candidate once, and returns the seconds of the part that counts. Candidate 0 is the
/// holder, and the others challenge it.
using Trial = std::function<double(std::size_t candidate)>;

/// Seconds since any fixed time.
using Clock = std::function<double()>;
double wall_clock();

/// A challenger against the holder, in pairs of runs.
struct Duel {
  std::size_t challenger = 0;
  int pairs = 0;
  int wins = 0;
  double holder_seconds = 0;  ///< The median.
  double speedup = 1;         ///< The median over the pairs.

  /// Whether the challenger has won too often for chance, and by enough to matter.
  [[nodiscard]] bool is_won() const;
};

/// These begin no round that would end after `deadline` if it took as long as the one before.
class Race {
 public:
  explicit Race(Clock clock = wall_clock) : clock_(std::move(clock)) {}

  /// The challenger that looks fastest, if any looks faster than the holder. Being the best of
  /// several flatters it, so it has yet to win a duel.
  [[nodiscard]] std::optional<std::size_t> heats(std::size_t candidates, const Trial& trial,
                                                 double deadline) const;
  /// It ends early once the outcome is clear.
  [[nodiscard]] Duel duel(std::size_t challenger, const Trial& trial, double deadline) const;
  /// The same, but only time or a fixed number of pairs ends it, so that the speed-up is unbiased.
  [[nodiscard]] Duel compare(const Trial& trial, double deadline) const;

 private:
  Clock clock_;
};

}  // namespace furl::la::tool
