// What furl-la prints about a run.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <furl/la/lu.hpp>
#include <furl/la/mixed.hpp>

#include "shape.hpp"

namespace furl::la::tool {

/// The time of the slowest rank, and the counts of all.
struct Timing {
  double seconds = 0;
  Index cpu_tasks = 0;  ///< With those that were split, but not their parts.
  Index gpu_tasks = 0;
  Index nested_tasks = 0;
  Index tiles_to_gpus = 0;
  Index tiles_from_gpus = 0;
  Index tiles_between_gpus = 0;
};

/// The same on every rank.
struct Outcome {
  Timing timing{};
  double flops = 0;  ///< 0 for a run that did not finish, and for norms and copies.
  Index info = 0;
  std::optional<double> residual{};
  std::optional<double> log_abs_det{};
  std::optional<double> x_norm{};
  std::optional<double> residual_norm{};
  std::optional<double> norm{};
  std::optional<RefinementStatus> refinement{};
  std::optional<Pivots> pivots{};
};

struct Setting {
  std::string_view routine;
  char precision;
  const Sizes& sizes;
  int ranks;
  int threads;  ///< Of rank 0.
  Index gpus;   ///< Summed over the ranks.
  /// Rank 0's.
  std::string kernels;
  std::optional<std::string> profile;
};

/// Both end in a newline.
std::string as_text(const Setting& setting, const Outcome& outcome);
std::string as_json(const Setting& setting, const Outcome& outcome);

}  // namespace furl::la::tool
