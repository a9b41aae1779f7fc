// The sizes, tiles and grid of a job, from the flags and the defaults.
#pragma once

#include <optional>

#include "options.hpp"

namespace furl::la::tool {

/// What the job runs on, over all its ranks.
struct Machine {
  int ranks = 1;
  Index workers = 1;
  Index gpus = 0;
};

Index default_tile_size(Index order, const Machine& machine);

/// A square matrix with square tiles, on all the ranks. `file_order` is that of --input.
/// Throws UsageError if the flags contradict that, or each other.
MatrixSpec square_spec(const Options& options, std::optional<Index> file_order,
                       const Machine& machine);

}  // namespace furl::la::tool
