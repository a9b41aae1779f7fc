#include "core/region.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace fake_gpu {
namespace {

struct Span {
  Address begin;
  Address end;
};

Span column_of(const Region& region, std::size_t column) {
  const Address top = region.begin + column * region.pitch_bytes;
  const Address bottom = top + region.column_bytes;
  const Address diagonal = std::min(top + column * region.element_bytes, bottom);
  const Address below_diagonal = std::min(diagonal + region.element_bytes, bottom);
  switch (region.shape) {
    case Shape::lower:
      return {diagonal, bottom};
    case Shape::strictly_lower:
      return {below_diagonal, bottom};
    case Shape::upper:
      return {top, below_diagonal};
    case Shape::strictly_upper:
      return {top, diagonal};
    case Shape::full:
      break;
  }
  return {top, bottom};
}

bool touches(const Region& region, Span span) {
  const bool skip_ahead = region.columns > 1 && span.begin > region.begin;
  std::size_t column = skip_ahead ? (span.begin - region.begin) / region.pitch_bytes : 0;
  for (; column < region.columns; ++column) {
    if (region.begin + column * region.pitch_bytes >= span.end) break;
    const Span own = column_of(region, column);
    if (std::max(own.begin, span.begin) < std::min(own.end, span.end)) return true;
  }
  return false;
}

}  // namespace

std::size_t Region::extent_bytes() const {
  if (empty()) return 0;
  std::size_t bytes = 0;
  const bool wraps = __builtin_mul_overflow(columns - 1, pitch_bytes, &bytes) ||
                     __builtin_add_overflow(bytes, column_bytes, &bytes);
  return wraps ? std::numeric_limits<std::size_t>::max() : bytes;
}

bool overlap(const Region& one, const Region& other) {
  if (one.empty() || other.empty()) return false;
  if (one.end() <= other.begin || other.end() <= one.begin) return false;
  for (std::size_t column = 0; column < one.columns; ++column) {
    if (touches(other, column_of(one, column))) return true;
  }
  return false;
}

std::string describe(const Region& region) {
  if (region.columns == 1) {
    return fmt::format("{} bytes at {:#x}", region.column_bytes, region.begin);
  }
  return fmt::format("{} columns of {} bytes, {} apart, at {:#x}", region.columns,
                     region.column_bytes, region.pitch_bytes, region.begin);
}

}  // namespace fake_gpu
