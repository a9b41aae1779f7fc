// What the calls to a vendor's BLAS need, be it the host's or a GPU's.
#pragma once

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include <furl/error.hpp>
#include <furl/tile.hpp>

#include "kernels/scalars.hpp"

namespace furl::la::vendor {

/// The one of four functions that is for T.
template <Scalar T, typename S, typename D, typename C, typename Z>
auto for_precision(S* s, D* d, C* c, Z* z) {
  return std::get<(is_real<T> ? 0 : 2) + (std::same_as<Real<T>, float> ? 0 : 1)>(
      std::tuple(s, d, c, z));
}

inline int narrow(Index size) {
  if (!std::in_range<int>(size)) {
    throw Error("a tile's size or leading dimension of " + std::to_string(size) +
                " is too large for this BLAS");
  }
  return static_cast<int>(size);
}

template <typename T>
int ld(Tile<T> tile) {
  return narrow(std::max<Index>(tile.ld, 1));
}

}  // namespace furl::la::vendor
