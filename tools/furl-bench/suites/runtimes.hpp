// Furl and its peers as contestants on a graph shape.
#pragma once

#include <array>

#include "suites.hpp"

namespace furl::bench {

inline constexpr std::array four_shapes{"chain", "independent", "stencil", "cholesky_shape"};

struct Runtime {
  std::string name;
  std::string setting;
  std::string program;  ///< It takes SHAPE N THREADS ITERATIONS REPEATS.

  [[nodiscard]] Contestant on(const ShapeTrial& trial) const;
};

Runtime furl_runtime(const Plan& plan, int ranks = 1);
Runtime inserting_runtime(const Plan& plan);
/// With the window in which it runs `trial` fastest.
Runtime best_openmp(const Plan& plan, const ShapeTrial& trial);

/// Furl, and then each peer with the setting in which it runs `trial` fastest.
std::vector<Runtime> runtimes_for(const Plan& plan, const ShapeTrial& trial);

}  // namespace furl::bench
