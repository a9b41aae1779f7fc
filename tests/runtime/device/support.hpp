// Shared by the GPU engine's tests. Those tagged [gpu] need nothing but a GPU, real or not; those
// tagged [double] steer the test double. All pass on any number of ranks and devices.
#pragma once

#include <furl/cuda.hpp>

#include "runtime/support.hpp"

inline int visible_gpus() {
  int count = 0;
  furl::check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  return count;
}

/// Every GPU for every rank, with a pool small enough for that.
inline furl::Settings on_all_gpus(Index pool_bytes = 16 << 20) {
  return {.gpus = visible_gpus(), .gpu_bytes = pool_bytes, .gpu_only = true};
}

struct Churn {
  Index tiles = 7;
  Index steps = 6;
  Index period = 3;
  bool hop = false;
  bool ordered = true;
  furl::Layout layout = furl::Layout::tile;
  bool is_resident = false;  ///< The matrices lie in the memory of the first and the last GPU.

  static constexpr Index tile_rows = 40;
  static constexpr Index tile_columns = 32;
  static constexpr Index tile_bytes = tile_rows * tile_columns * sizeof(double);

  /// Runs churn.jdf, and compares the result with that of a sequential loop. Collective.
  void check(Context& context) const;
};
