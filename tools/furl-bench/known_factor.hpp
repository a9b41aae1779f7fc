// A positive definite matrix whose Cholesky factor is known, so that every entry can be checked.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <furl/tiled_matrix.hpp>

namespace furl::bench {

/// Every entry of the factor's row `i`, up to the diagonal.
inline double factor_entry(Index i) { return 1 + static_cast<double>(i * 7919 % 1009) / 1009; }

inline double matrix_entry(Index i, Index j) {
  return factor_entry(i) * factor_entry(j) * static_cast<double>(std::min(i, j) + 1);
}

/// Throws if an entry is wrong, and returns the bytes of this rank's tiles. The limit allows for
/// the condition number, which grows as the square of the order and is about 1e8 at 8,000.
inline double check_factor(const TiledMatrix<double>& factor) {
  Index entries = 0;
  factor.for_each_local([&](Index i, Index j) {
    const Tile<const double> tile = factor.tile(i, j);
    entries += tile.size();
    for (Index column = 0; column < tile.columns; ++column) {
      for (Index row = 0; row < tile.rows; ++row) {
        const Index at = i * factor.mb + row;
        if (at < j * factor.nb + column) continue;
        if (!(std::abs(tile(row, column) - factor_entry(at)) < 1e-6)) {
          throw std::runtime_error("the Cholesky factor is wrong");
        }
      }
    }
  });
  return static_cast<double>(entries * Index{sizeof(double)});
}

}  // namespace furl::bench
