// The arithmetic of a .jdf's formulas: 64-bit, and with errors where C++ would trap or spin.
#pragma once

#include <type_traits>

#include <furl/error.hpp>
#include <furl/tile.hpp>

namespace furl::detail {

/// A global, or one of its members, as a formula sees it.
template <typename T>
constexpr Index wide(const T& value) {
  if constexpr (std::is_pointer_v<T>) {
    return value != nullptr ? 1 : 0;
  } else {
    static_assert(std::is_integral_v<T> || std::is_enum_v<T>,
                  "the formulas of a .jdf take integers; put other arithmetic in %{ ... %}");
    return static_cast<Index>(value);
  }
}

constexpr Index divisor(Index value) {
  if (value == 0) throw Error("a formula divides by zero");
  return value;
}

constexpr Index step(Index value) {
  if (value == 0) throw Error("a range has a step of zero");
  return value;
}

constexpr Index lesser(Index a, Index b) { return a < b ? a : b; }
constexpr Index greater(Index a, Index b) { return a < b ? b : a; }

/// For a positive `b`.
constexpr Index floor_divide(Index a, Index b) { return a / b - (a % b < 0 ? 1 : 0); }

constexpr Index range_size(Index first, Index last, Index stride = 1) {
  const Index span = stride > 0 ? last - first : first - last;
  return span < 0 ? 0 : span / (stride > 0 ? stride : -stride) + 1;
}

constexpr bool in_range(Index value, Index first, Index last, Index stride = 1) {
  const bool within =
      stride > 0 ? first <= value && value <= last : last <= value && value <= first;
  return within && (value - first) % stride == 0;
}

/// `for (Index i : Range(first, last, stride))`, with both ends included.
class Range {
 public:
  struct End {};

  constexpr Range(Index first, Index last, Index stride = 1)
      : value_(first), last_(last), stride_(stride) {}

  [[nodiscard]] constexpr Range begin() const { return *this; }
  [[nodiscard]] static constexpr End end() { return {}; }
  constexpr Index operator*() const { return value_; }
  constexpr void operator++() { value_ += stride_; }
  constexpr bool operator!=(End /*end*/) const {
    return stride_ > 0 ? value_ <= last_ : value_ >= last_;
  }

 private:
  Index value_;
  Index last_;
  Index stride_;
};

}  // namespace furl::detail
