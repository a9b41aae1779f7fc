// Numbers tuples of indices, in little more memory than the tuples take.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <furl/tile.hpp>

namespace furl::core::check {

/// The number of a task, an edge or a datum.
using Id = std::uint32_t;
inline constexpr Id none = std::numeric_limits<Id>::max();

/// Keys of one width, numbered from 0 as they are added.
class KeyTable {
 public:
  using Key = std::span<const Index>;

  explicit KeyTable(std::size_t width, std::size_t expected = 0)
      : width_(width), buckets_(std::bit_ceil(expected + expected / 2 + 2), none) {
    keys_.reserve(width * expected);
  }

  [[nodiscard]] Id size() const { return size_; }
  [[nodiscard]] Key key(Id id) const { return Key(keys_).subspan(id * width_, width_); }
  /// Or `none`.
  [[nodiscard]] Id find(Key wanted) const { return buckets_[bucket_of(wanted)]; }

  /// The key's number, and whether it is new.
  std::pair<Id, bool> add(Key added) {
    if (size_ + size_ / 2 + 1 >= buckets_.size()) grow();
    Id& bucket = buckets_[bucket_of(added)];
    if (bucket != none) return {bucket, false};
    keys_.insert(keys_.end(), added.begin(), added.end());
    bucket = size_++;
    return {bucket, true};
  }

 private:
  [[nodiscard]] std::size_t bucket_of(Key wanted) const {
    std::uint64_t hash = 0;
    for (const Index index : wanted) {
      hash = (hash ^ static_cast<std::uint64_t>(index)) * 0x9E3779B97F4A7C15U;
      hash ^= hash >> 32U;
    }
    for (;; ++hash) {
      const std::size_t bucket = hash & (buckets_.size() - 1);
      const Id id = buckets_[bucket];
      if (id == none || std::ranges::equal(key(id), wanted)) return bucket;
    }
  }

  void grow() {
    buckets_.assign(2 * buckets_.size(), none);
    for (Id id = 0; id < size_; ++id) buckets_[bucket_of(key(id))] = id;
  }

  std::size_t width_;
  Id size_ = 0;
  std::vector<Index> keys_;
  std::vector<Id> buckets_;  ///< A power of two of them, never all taken.
};

}  // namespace furl::core::check
