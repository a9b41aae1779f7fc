// A datatype as the runs of bytes that it covers, so that workers copy by it without calling MPI.
#pragma once

#include <compare>
#include <cstddef>
#include <vector>

#include <furl/tile.hpp>

namespace furl::compat {

struct Layout {
  struct Piece {
    Index start;
    Index size;
    auto operator<=>(const Piece&) const = default;
  };

  std::vector<Piece> pieces;  ///< In the order of packing. None starts where the last ended.
  Index size_bytes = 0;
  Index end_bytes = 0;  ///< Just after the highest byte.
  Index lower_bound = 0;
  Index extent = 0;  ///< From one item to the next.

  void add(Index start, Index size);
  /// Adds `count` items of `other`, the first at `start`.
  void add(const Layout& other, Index start, Index count);
  auto operator<=>(const Layout&) const = default;
};

/// Bytes of a buffer.
struct View {
  std::byte* data;
  const Layout* layout;  ///< Of each item. Null for the first `size_bytes`.
  Index size_bytes;
};

/// Copies the bytes of `from`, in order, to as many of `to`, which must have enough.
void copy_bytes(const View& from, const View& to);
/// Whether two views of one size cover the same places in the same order.
bool have_same_places(const View& one, const View& other);

}  // namespace furl::compat
