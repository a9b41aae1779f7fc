// What a task does, on Furl and on every peer.
#pragma once

#include <cstdint>

#include <furl/tile.hpp>

namespace furl::bench {

/// A fixed amount of work, unlike a wait on the clock, which would pass while a thread is
/// descheduled. Each product waits for the one before, so the loop's alignment does not matter.
inline void keep_busy(Index iterations) {
  std::uint64_t value = 1;
  for (Index i = 0; i < iterations; ++i) {
    value *= value;
    asm volatile("" : "+r"(value));
  }
}

using Payload = std::uint64_t;

/// What a task of Task Bench's patterns sends on. An absent input is null. The weights are odd, so
/// a wrong input changes all that follows from it.
inline Payload combine(Index column, const Payload* left, const Payload* middle,
                       const Payload* right) {
  const auto value = [](const Payload* input) { return input == nullptr ? 0 : *input; };
  return 1 + column + 3 * value(left) + 5 * value(middle) + 7 * value(right);
}

}  // namespace furl::bench
