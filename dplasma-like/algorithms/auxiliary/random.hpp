// The entries of the random matrices, for whoever needs a tile of one without storing the rest.
#pragma once

#include <cstdint>

#include "kernels/scalars.hpp"

#include <furl/tile.hpp>

namespace furl::la {

/// The output function of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Output number `position` of the SplitMix64 generator that starts from `state`.
constexpr std::uint64_t random_bits(std::uint64_t state, Index position) {
  return scramble(state + (static_cast<std::uint64_t>(position) + 1) * 0x9e3779b97f4a7c15);
}

/// Each column has a generator of its own, so that no entry depends on the number of rows.
constexpr std::uint64_t column_state(std::uint64_t seed, Index column) {
  return random_bits(scramble(seed), column);
}

/// Both parts are uniform in [-1/2, 1/2). Single precision drops the bits that could round up.
template <Scalar T>
T random_entry(std::uint64_t state, Index row) {
  constexpr std::uint64_t kept = sizeof(Real<T>) == 4 ? 0xffffff00ffffff00 : ~std::uint64_t{0};
  const std::uint64_t bits = random_bits(state, row) & kept;
  return from_parts<T>(static_cast<std::int32_t>(bits >> 32) * 0x1p-32,
                       static_cast<std::int32_t>(bits) * 0x1p-32);
}

/// Sets `tile` to generate_random's entries from (`row`, `column`) on.
template <Scalar T>
void random_tile(std::uint64_t seed, Index row, Index column, Tile<T> tile) {
  for (Index j = 0; j < tile.columns; ++j) {
    const std::uint64_t state = column_state(seed, column + j);
    for (Index i = 0; i < tile.rows; ++i) tile(i, j) = random_entry<T>(state, row + i);
  }
}

/// The same for generate_hermitian, whose entries under the diagonal are generate_random's.
template <Scalar T>
void hermitian_tile(std::uint64_t seed, Real<T> shift, Index row, Index column, Tile<T> tile) {
  for (Index j = 0; j < tile.columns; ++j) {
    const std::uint64_t state = column_state(seed, column + j);
    for (Index i = 0; i < tile.rows; ++i) {
      if (row + i < column + j) {
        tile(i, j) = conjugate(random_entry<T>(column_state(seed, row + i), column + j));
      } else {
        const T entry = random_entry<T>(state, row + i);
        tile(i, j) = row + i == column + j ? std::real(entry) + shift : entry;
      }
    }
  }
}

}  // namespace furl::la
