// The scores of the policy "multiprio", after Tayeb, Bramas, Faverge and Guermouche (2024).
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "sched/policies/affinity.hpp"

namespace furl::sched {

/// How much an architecture gains by a task, from 0 to 1, beside the tasks seen so far.
class Gains {
 public:
  /// As if a task with that difference between two times had been seen.
  explicit Gains(int architectures, double difference = 0)
      : largest_differences_(architectures, difference) {}

  /// For an architecture that can run the task.
  double of(const Times& times, int architecture) {
    const double rival = times.rival_of(architecture);
    if (rival == never) return 1;
    const double difference = rival - times.seconds[architecture];
    double& largest = largest_differences_[architecture];
    largest = std::max(largest, std::abs(difference));
    return largest == 0 ? 0.5 : (difference + largest) / (2 * largest);
  }

 private:
  std::vector<double> largest_differences_;
};

/// LS_SDH2: what is written counts squared, since it would have to come back as well.
inline double locality_score(const Locality& locality) {
  return locality.read_bytes + locality.squared_written_bytes;
}

}  // namespace furl::sched
