// The loops around the micro-kernels, after Goto and van de Geijn, "Anatomy of high-performance
// matrix multiplication" (2008).
#pragma once

#include "kernels/packed/bands.hpp"

namespace furl::la::packed {

/// The second factor of a product: a tile where it is, or the bands of its transpose.
template <Scalar T>
struct SecondFactor {
  SecondFactor(Tile<const T> tile) : data(tile.data), step(tile.ld) {}
  SecondFactor(Bands<const T> transposed, bool conjugated)
      : data(transposed.data),
        step(transposed.band_rows),
        band_step(transposed.band_step),
        is_in_bands(true),
        is_conjugated(conjugated) {}

  [[nodiscard]] const T* at(Index row, Index column) const {
    if (!is_in_bands) return data + row + column * step;
    return data + column / step * band_step + row * step + column % step;
  }

  [[nodiscard]] SecondFactor from_row(Index row) const {
    SecondFactor rest = *this;
    rest.data = at(row, 0);
    return rest;
  }

  const T* data;
  Index step;
  Index band_step = 0;
  bool is_in_bands = false;
  bool is_conjugated = false;
};

/// What a product may leave out, and fetch in passing.
template <Scalar T>
struct Hints {
  Part a = Part::all;         ///< The rest of the first factor is zeros.
  Part c = Part::all;         ///< The rest of the result is neither read nor written.
  const T* next_a = nullptr;  ///< The bands of the next product.
  /// Fetched in place of the result, if that is cached. It has as many columns.
  Tile<const T> next_tile{};
};

/// c = alpha a b + beta c. `c` is not read if `beta` is 0.
template <Scalar T>
void multiply(const Kernels<T>& kernels, Factor<T> alpha, Bands<const T> a, SecondFactor<T> b,
              Factor<T> beta, Tile<T> c, const Hints<T>& hints = {});

/// The same for a first factor that is packed a block at a time, for this product alone. The result
/// is the same to the last bit, so it does not depend on which tasks happened to share a tile.
template <Scalar T>
void pack_and_multiply(const Kernels<T>& kernels, Factor<T> alpha, Op op_a, ConstTile<T> a,
                       SecondFactor<T> b, Factor<T> beta, Tile<T> c);

}  // namespace furl::la::packed
