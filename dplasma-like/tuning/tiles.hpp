// The rule behind default_tile().
#pragma once

#include <optional>

#include <furl/la/tuning.hpp>

namespace furl::la::tuning {

/// What a routine runs on, over all its ranks.
struct Machine {
  int ranks = 1;
  Index workers = 1;
  Index gpus = 0;
};

/// The rows that Furl's own kernels take at a time.
struct KernelRows {
  Index band;
  Index vector;
};

/// `kernels` is empty for the vendor's. `scale` is the profile's correction.
Index tile_for_cores(Family family, Index order, const Machine& machine,
                     std::optional<KernelRows> kernels, double scale = 1);
Index tile_for_gpus(Index order, const Machine& machine, double scale = 1);

}  // namespace furl::la::tuning
