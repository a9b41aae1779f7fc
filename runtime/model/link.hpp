// What it costs to move bytes.
#pragma once

#include <limits>

#include <furl/tile.hpp>

namespace furl::model {

/// One direction of a bus or a network. By default it is free.
struct Link {
  double latency_seconds = 0;
  double bytes_per_second = std::numeric_limits<double>::infinity();

  [[nodiscard]] double seconds_for(Index bytes) const {
    return latency_seconds + static_cast<double>(bytes) / bytes_per_second;
  }
};

/// Between the host and one GPU.
struct Bus {
  Link to_gpu;
  Link from_gpu;
};

}  // namespace furl::model
