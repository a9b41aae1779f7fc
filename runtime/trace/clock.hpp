// A clock that is cheap enough to read twice for every task.
#pragma once

#include <chrono>
#include <cstdint>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace furl::trace {

/// In no particular unit: see Timeline.
using Ticks = std::uint64_t;

inline std::int64_t steady_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline double steady_seconds() { return 1e-9 * static_cast<double>(steady_nanoseconds()); }

#if defined(__x86_64__)
/// Whether the processor's counter runs at one rate, whatever its cores do.
inline const bool has_steady_counter = [] {
  unsigned features = 0;
  unsigned unused = 0;
  return __get_cpuid(0x80000007, &unused, &unused, &unused, &features) != 0 &&
         (features >> 8 & 1) != 0;
}();

inline Ticks now() { return has_steady_counter ? __builtin_ia32_rdtsc() : steady_nanoseconds(); }
#else
inline Ticks now() { return steady_nanoseconds(); }
#endif

/// Turns one rank's ticks into the nanoseconds of a trace.
struct Timeline {
  Ticks origin = 0;
  std::int64_t origin_nanoseconds = 0;
  double nanoseconds_per_tick = 1;

  [[nodiscard]] std::int64_t at(Ticks ticks) const {
    const auto since = static_cast<double>(static_cast<std::int64_t>(ticks - origin));
    return origin_nanoseconds + static_cast<std::int64_t>(since * nanoseconds_per_tick);
  }
};

}  // namespace furl::trace
