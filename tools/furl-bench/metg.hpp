// Task Bench's minimum effective task granularity (Slaughter et al., SC 2020).
#pragma once

#include <optional>
#include <vector>

namespace furl::bench {

struct CurvePoint {
  double granularity_us = 0;  ///< The time of the run, times the threads, over the tasks.
  double efficiency = 0;      ///< The rate of useful work, as a fraction of the peak.
};

/// METG(50%) in microseconds, from points in the order of shrinking bodies: the last that keeps
/// half the efficiency, moved along the line to the next. Nothing if no point keeps half.
std::optional<double> metg(const std::vector<CurvePoint>& curve);

}  // namespace furl::bench
