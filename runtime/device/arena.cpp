#include "device/arena.hpp"

#include <iterator>

namespace furl::device {

void Arena::remove(Blocks::iterator block) {
  free_bytes_ -= block->second;
  by_size_.erase({block->second, block->first});
  by_address_.erase(block);
}

void Arena::add(std::byte* start, Index size_bytes) {
  if (size_bytes == 0) return;
  if (const auto after = by_address_.find(start + size_bytes); after != by_address_.end()) {
    size_bytes += after->second;
    remove(after);
  }
  if (const auto next = by_address_.lower_bound(start); next != by_address_.begin()) {
    if (const auto before = std::prev(next); before->first + before->second == start) {
      start = before->first;
      size_bytes += before->second;
      remove(before);
    }
  }
  by_address_.emplace(start, size_bytes);
  by_size_.emplace(size_bytes, start);
  free_bytes_ += size_bytes;
}

std::byte* Arena::take(Index size_bytes) {
  const Index wanted = rounded(size_bytes);
  const auto best = by_size_.lower_bound({wanted, nullptr});
  if (best == by_size_.end()) return nullptr;
  const auto [found_bytes, start] = *best;
  remove(by_address_.find(start));
  add(start + wanted, found_bytes - wanted);
  return start;
}

}  // namespace furl::device
