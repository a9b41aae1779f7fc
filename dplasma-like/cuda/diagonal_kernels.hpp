// The library's own device kernels, for furl::launch. They work on the diagonal of a tile.
#pragma once

#include <furl/tile.hpp>

namespace furl::la::cuda {

/// Real numbers that lie `stride` apart. Device code cannot use std::complex, so the kernels see
/// either the real parts of a diagonal or the imaginary ones.
template <typename R>
struct Diagonal {
  R* first;
  Index stride;

  FURL_HOST_DEVICE R& operator[](Index i) const { return first[i * stride]; }
};

template <typename R>
struct Fill {
  Diagonal<R> entries;
  R value;

  FURL_HOST_DEVICE void operator()(Index i) const { entries[i] = value; }
};

/// Makes `info` the position of the first pivot that is not positive (NaN is not), unless it names
/// an earlier one. Only that pivot's index touches `info`, so there is no race.
template <typename R>
struct FindBadPivot {
  Diagonal<R> pivots;
  int* info;

  FURL_HOST_DEVICE void operator()(Index i) const {
    if (pivots[i] > 0) return;
    // Backwards, since NaN spreads to all later pivots: all but the first stop at once.
    for (Index before = i - 1; before >= 0; --before) {
      if (!(pivots[before] > 0)) return;
    }
    if (*info == 0 || i < *info) *info = static_cast<int>(i + 1);
  }
};

/// Sets the pivot that `info` names, if any. It needs only one index.
template <typename R>
struct SetBadPivot {
  Diagonal<R> pivots;
  const int* info;
  R value;

  FURL_HOST_DEVICE void operator()(Index /*i*/) const {
    if (*info > 0) pivots[*info - 1] = value;
  }
};

}  // namespace furl::la::cuda
