// The rule behind default_tile().
#pragma once

#include <optional>

#include <furl/la/tuning.hpp>

#include "tuning/profile.hpp"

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

/// `kernels` is empty for the vendor's.
Index tile_for_cores(Family family, Index order, const Machine& machine,
                     std::optional<KernelRows> kernels, const Correction& correction = {});
Index tile_for_gpus(Family family, Index order, const Machine& machine,
                    const Correction& correction = {});

}  // namespace furl::la::tuning
