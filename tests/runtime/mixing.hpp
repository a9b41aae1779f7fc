// A kernel that forgets nothing: its result depends on every input, and on their order.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <furl/tile.hpp>

inline void mix(furl::Tile<std::uint64_t> out,
                std::initializer_list<furl::Tile<const std::uint64_t>> inputs) {
  for (furl::Index column = 0; column < out.columns; ++column) {
    for (furl::Index row = 0; row < out.rows; ++row) {
      std::uint64_t& entry = out(row, column);
      entry = entry * 31 + 1;
      for (const auto& in : inputs) entry = entry * 33 + in(row % in.rows, column % in.columns);
    }
  }
}
