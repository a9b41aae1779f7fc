// The exact bytes that an operand covers: equally spaced columns, whole or cut to a triangle.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>

namespace fake_gpu {

using Address = std::uintptr_t;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

enum class Shape { full, lower, upper, strictly_lower, strictly_upper };

struct Region {
  Address begin = 0;
  std::size_t column_bytes = 0;
  std::size_t columns = 1;
  std::size_t pitch_bytes = 0;  ///< At least column_bytes, if there are several columns.
  Shape shape = Shape::full;
  std::size_t element_bytes = 1;

  bool empty() const { return column_bytes == 0 || columns == 0; }
  /// From the first byte to the last, gaps included. Saturates rather than wraps.
  std::size_t extent_bytes() const;
  Address end() const { return begin + extent_bytes(); }

  auto operator<=>(const Region&) const = default;
};

/// Whether they share a byte.
bool overlap(const Region& one, const Region& other);

std::string describe(const Region& region);

}  // namespace fake_gpu
