// Deals out blocks of memory that was reserved in large pieces, without touching it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <utility>

#include <furl/tile.hpp>

namespace furl::device {

/// Best fit, and free neighbours merge. Not thread-safe.
class Arena {
 public:
  /// As cudaMalloc's, which cuBLAS's fastest kernels count on.
  static constexpr Index alignment_bytes = 256;

  /// What a block of that size takes.
  static Index rounded(Index size_bytes) {
    return (std::max<Index>(size_bytes, 1) + alignment_bytes - 1) / alignment_bytes *
           alignment_bytes;
  }

  /// `start` is aligned. A piece merges with one that it touches.
  void add(std::byte* start, Index size_bytes);

  /// Null if no free block is large enough.
  std::byte* take(Index size_bytes);
  void give_back(std::byte* block, Index size_bytes) { add(block, rounded(size_bytes)); }

  [[nodiscard]] Index free_bytes() const { return free_bytes_; }

 private:
  using Blocks = std::map<std::byte*, Index>;
  void remove(Blocks::iterator block);

  Blocks by_address_;
  std::set<std::pair<Index, std::byte*>> by_size_;
  Index free_bytes_ = 0;
};

}  // namespace furl::device
