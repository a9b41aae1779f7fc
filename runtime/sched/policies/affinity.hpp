// How well a task suits each architecture.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include <furl/policy.hpp>

namespace furl::sched {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// A time for each architecture, which is `never` if that cannot run the task.
struct Times {
  std::vector<double> seconds;

  static Times of(ReadyTask& task, const Workers& workers) {
    Times times{std::vector<double>(workers.architectures(), never)};
    for (int worker = 0; worker < workers.count(); ++worker) {
      double& time = times.seconds[workers.architecture(worker)];
      if (time == never && task.can_run_on(worker)) time = task.seconds_on(worker);
    }
    return times;
  }

  [[nodiscard]] int fastest() const {
    return static_cast<int>(std::ranges::min_element(seconds) - seconds.begin());
  }

  [[nodiscard]] double shortest() const { return std::ranges::min(seconds); }

  /// The best time of any other architecture.
  [[nodiscard]] double rival_of(int architecture) const {
    double best = never;
    for (int other = 0; other < std::ssize(seconds); ++other) {
      if (other != architecture) best = std::min(best, seconds[other]);
    }
    return best;
  }
};

/// The workers of each architecture.
inline std::vector<int> count_workers(const Workers& workers) {
  std::vector<int> counts(workers.architectures());
  for (int worker = 0; worker < workers.count(); ++worker) ++counts[workers.architecture(worker)];
  return counts;
}

}  // namespace furl::sched
