// One exchange of rows in a step of LU: see lu::plan_swaps.
#pragma once

#include <cstdint>

#include <furl/tile.hpp>

namespace furl::la {

struct RowPair {
  std::int32_t in_top;
  std::int32_t in_panel;
};

/// How many of a plan's swaps concern the tiles above the one that begins at `row` of the panel.
/// A binary search of our own, since kernels cannot call the standard's.
FURL_HOST_DEVICE inline Index swaps_above(Tile<const RowPair> swaps, Index row) {
  Index low = 0;
  for (Index high = swaps.rows; low < high;) {
    const Index middle = (low + high) / 2;
    if (swaps[middle].in_panel < row) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace furl::la
