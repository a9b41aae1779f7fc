// The library's own device kernels for the panels of LU and QR, for furl::launch.
#pragma once

#include "cuda/entry_kernels.hpp"
#include "kernels/row_pair.hpp"

namespace furl::la::cuda {

/// Each entry has an index. `found` has a flag for each column, which all finders set alike.
template <typename E>
struct FindNonFinite {
  Tile<const E> a;
  int* found;

  FURL_HOST_DEVICE void operator()(Index index) const {
    if (!(a(index % a.rows, index / a.rows) * E{} == E{})) found[index / a.rows] = 1;
  }
};

/// Sets all flags after the first that is set. It needs only one index.
struct SpreadFlags {
  int* flags;
  Index count;

  FURL_HOST_DEVICE void operator()(Index /*i*/) const {
    Index first = 0;
    while (first < count && flags[first] == 0) ++first;
    for (Index j = first; j < count; ++j) flags[j] = 1;
  }
};

template <typename E>
struct FillIfFound {
  Tile<E> a;
  const int* found;
  E value;

  FURL_HOST_DEVICE void operator()(Index index) const {
    if (found[index / a.rows] != 0) a(index % a.rows, index / a.rows) = value;
  }
};

/// cuSOLVER promises nothing for a column of NaN, so a pivot out of range exchanges nothing.
struct CountPivotsFromZero {
  const int* from_one;
  Index* pivots;
  Index rows;

  FURL_HOST_DEVICE void operator()(Index i) const {
    pivots[i] = from_one[i] > i && from_one[i] <= rows ? from_one[i] - 1 : i;
  }
};

/// Each line across the rows has `lanes` indices, which share out its swaps. That must be 1 within
/// the top tile, where a later pair may move what an earlier one brought.
template <typename E>
struct SwapRows {
  Tile<const RowPair> swaps;
  Index first_row;
  Tile<E> top;
  Tile<E> tile;
  bool is_transposed;
  Index lanes;

  FURL_HOST_DEVICE void operator()(Index index) const {
    const Index line = index / lanes;
    const Index end = swaps_above(swaps, first_row + (is_transposed ? tile.columns : tile.rows));
    for (Index k = swaps_above(swaps, first_row) + index % lanes; k < end; k += lanes) {
      E& upper = at(top, swaps[k].in_top, line);
      E& lower = at(tile, swaps[k].in_panel - first_row, line);
      const E kept = upper;
      upper = lower;
      lower = kept;
    }
  }

  [[nodiscard]] FURL_HOST_DEVICE E& at(Tile<E> of, Index row, Index line) const {
    return is_transposed ? of(line, row) : of(row, line);
  }
};

/// With D = diag(tau), and G the part of V^H V above the diagonal, (I + D G) T = D. This puts the
/// two sides of that system in the place of G and T. Unlike T^-1 = D^-1 + G, it allows a tau of 0.
template <typename E>
struct SetUpSystemForT {
  const E* tau;
  Tile<E> g;
  Tile<E> t;

  FURL_HOST_DEVICE void operator()(Index index) const {
    const Index i = index % t.rows;
    const Index j = index / t.rows;
    if (i < j) g(i, j) = tau[i] * g(i, j);
    t(i, j) = i == j ? tau[i] : E{};
  }
};

}  // namespace furl::la::cuda
