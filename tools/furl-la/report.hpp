// What furl-la prints about a run.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <furl/matrix_spec.hpp>

namespace furl::la::tool {

struct Timing {
  double seconds = 0;  ///< Of the slowest rank.
  Index tasks = 0;     ///< Of all ranks.
};

/// The same on every rank.
struct Outcome {
  MatrixSpec matrix;
  std::optional<Index> right_hand_sides{};
  Timing timing{};
  double flops = 0;  ///< 0 for a run that did not finish.
  Index info = 0;
  std::optional<double> residual{};
  std::optional<double> log_abs_det{};
  std::optional<double> x_norm{};
};

struct Setting {
  std::string_view routine;
  char precision;
  int ranks;
  int threads;
};

/// Both end in a newline.
std::string as_text(const Setting& setting, const Outcome& outcome);
std::string as_json(const Setting& setting, const Outcome& outcome);

}  // namespace furl::la::tool
