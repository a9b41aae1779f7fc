// Exact arithmetic on tiles, the same on a core and on a GPU. Any step that is lost, repeated or
// out of order changes the result.
#pragma once

#include <algorithm>
#include <cmath>

#include <furl/cuda.hpp>

namespace arithmetic {

using furl::Index;
using Tile = furl::Tile<double>;

inline Tile column(Tile tile, Index j) { return {&tile(0, j), tile.rows, 1, tile.ld}; }

struct Stir {
  Tile tile;
  double kept;  ///< The old entry's factor. With 0 it is not read.
  double added;

  FURL_HOST_DEVICE void operator()(Index i) const {
    double& entry = tile(i % tile.rows, i / tile.rows);
    entry = fmod((kept == 0 ? static_cast<double>(i) : kept * entry) + added, 1000003.0);
  }
};

inline void stir(Tile tile, double kept, Index added) {
  const Stir function{tile, kept, static_cast<double>(added)};
  for (Index i = 0; i < tile.size(); ++i) function(i);
}

inline void stir(furl::CudaStream& stream, Tile tile, double kept, Index added) {
  furl::launch(stream, tile.size(), Stir{tile, kept, static_cast<double>(added)});
}

/// Adds as much of the first column as both have.
inline void add(furl::Tile<const double> from, Tile to) {
  for (Index i = 0; i < std::min(from.rows, to.rows); ++i) to[i] += from[i];
}

/// Through cuBLAS, whose accesses the test double checks for races.
inline void add(furl::CudaStream& stream, furl::Tile<const double> from, Tile to) {
  const double one = 1;
  const auto rows = static_cast<int>(std::min(from.rows, to.rows));
  furl::check(cublasDaxpy(stream.cublas(), rows, &one, from.data, 1, to.data, 1), "cublasDaxpy");
}

/// The length of what tile `i` tells its neighbours at step `t`: from 0 to `most`.
inline Index message_rows(Index i, Index t, Index most) {
  return (i * 7919 + t * 104729) % (most + 1);
}

}  // namespace arithmetic
