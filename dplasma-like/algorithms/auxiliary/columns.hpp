// Loops over adjacent entries, written so that compilers vectorise them at -O2.
#pragma once

#include <array>
#include <span>

#include <furl/scalar.hpp>
#include <furl/tile.hpp>

namespace furl::la {

/// Calls `step(i, lane)` for each `i` under `count`. The steps of different lanes must be
/// independent.
inline constexpr Index lane_count = 8;
template <typename F>
[[gnu::always_inline]] inline void in_lanes(Index count, F step) {
  Index i = 0;
  for (; i + lane_count <= count; i += lane_count) {
#pragma GCC unroll 8
    for (Index lane = 0; lane < lane_count; ++lane) step(i + lane, lane);
  }
  for (; i < count; ++i) step(i, 0);
}

/// The real and imaginary parts, in turn.
template <typename T>
auto reals_of(std::span<T> entries) {
  using Plain = Real<std::remove_const_t<T>>;
  using Reals = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
  return std::span(reinterpret_cast<Reals*>(entries.data()), entries.size_bytes() / sizeof(Plain));
}

}  // namespace furl::la
