// The sizes, tiles and grid of a job, from the flags and the defaults.
#pragma once

#include <optional>

#include "options.hpp"

namespace furl::la::tool {

/// `workers` counts those of all ranks.
Index default_tile_size(Index order, Index workers);

/// A square matrix with square tiles, on all the ranks. `file_order` is that of --input.
/// Throws UsageError if the flags contradict that, or each other.
MatrixSpec square_spec(const Options& options, std::optional<Index> file_order, int ranks,
                       Index workers);

}  // namespace furl::la::tool
