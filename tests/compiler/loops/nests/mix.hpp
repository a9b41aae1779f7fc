// The kernels of random nests. Any change in their order or their inputs changes the result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <furl/vector.hpp>

using Bits = std::uint64_t;
using Matrix = furl::TiledMatrix<Bits>;
using Vector = furl::Vector<Bits>;
using Tile = furl::Tile<Bits>;
using ConstTile = furl::Tile<const Bits>;

template <typename... T>
void mix(Bits bits, furl::Tile<T>... tiles) {
  const auto step = [&]<typename U>(furl::Tile<U> tile) {
    bits = (bits ^ (bits >> 29)) * 0x9E3779B97F4A7C15 + *tile;
    if constexpr (!std::is_const_v<U>) *tile = bits;
  };
  (step(tiles), ...);
}

inline void mix_w(int salt, Tile x) { mix(salt, x); }
inline void mix_rw(int salt, ConstTile x, Tile y) { mix(salt, x, y); }
inline void mix_wr(int salt, Tile x, ConstTile y) { mix(salt, x, y); }
inline void mix_ww(int salt, Tile x, Tile y) { mix(salt, x, y); }
inline void mix_rrw(int salt, ConstTile x, ConstTile y, Tile z) { mix(salt, x, y, z); }
