// The times of one kernel, on one architecture, with operands of one shape.
#pragma once

#include <algorithm>
#include <cmath>

#include <furl/tile.hpp>

namespace furl::model {

struct Sums {
  double count = 0;
  double sum = 0;
  double sum_of_squares = 0;

  [[nodiscard]] double mean() const { return sum / count; }
  [[nodiscard]] double deviation() const {
    return std::sqrt(std::max(sum_of_squares / count - mean() * mean(), 0.0));
  }

  /// Old samples fade, or a machine that has changed could never outvote them.
  void add(const Sums& other) {
    constexpr double most_counted = 1000;
    const double scale = std::min(most_counted / (count + other.count), 1.0);
    count = (count + other.count) * scale;
    sum = (sum + other.sum) * scale;
    sum_of_squares = (sum_of_squares + other.sum_of_squares) * scale;
  }
};

/// The history-based model of Augonnet, Thibault and Namyst.
struct History {
  static constexpr double samples_needed = 10;
  static constexpr double tolerance = 1.5;

  double first = 0;  ///< Not counted, since caches were cold. It serves until there is another.
  Sums accepted;
  double outliers = 0;  ///< Since the last start, less those that have faded.

  // Since it was read from a file or written to one.
  Sums unsaved;
  bool has_restarted = false;

  [[nodiscard]] bool is_calibrated() const { return accepted.count >= samples_needed; }
  [[nodiscard]] double seconds() const { return accepted.count > 0 ? accepted.mean() : first; }

  void add(double sample) {
    if (first == 0) {
      first = sample;
      return;
    }
    if (is_outlier(sample)) {
      if (++outliers < accepted.count) return;
      accepted = unsaved = {};
      outliers = 0;
      has_restarted = true;
    }
    const double before = accepted.count;
    accepted.add({1, sample, sample * sample});
    unsaved.add({1, sample, sample * sample});
    outliers *= accepted.count / (before + 1);
  }

 private:
  [[nodiscard]] bool is_outlier(double sample) const {
    return accepted.count > 0 && (sample > tolerance * seconds() || sample * tolerance < seconds());
  }
};

}  // namespace furl::model
