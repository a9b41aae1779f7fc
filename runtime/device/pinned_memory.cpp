#include "device/pinned_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include <furl/error.hpp>

namespace furl::device {

std::byte* PinnedMemory::take(Index size_bytes) {
  const std::lock_guard lock(lock_);
  if (std::byte* const block = arena_.take(size_bytes)) return block;
  if (can_grow_) grow(Arena::rounded(size_bytes));
  return arena_.take(size_bytes);
}

void PinnedMemory::give_back(std::byte* block, Index size_bytes) noexcept {
  const std::lock_guard lock(lock_);
  arena_.give_back(block, size_bytes);
}

void PinnedMemory::grow(Index least_bytes) {
  constexpr Index mebibyte = 1 << 20;
  const Index usual_bytes = std::clamp(total_bytes_, mebibyte, 256 * mebibyte);
  const Index piece_bytes = std::max<Index>(usual_bytes / least_bytes, 1) * least_bytes;
  try {
    // The spare bytes keep pieces apart: CUDA refuses a copy that spans two allocations.
    pieces_.push_back(gpu_.allocate_pinned(piece_bytes + Arena::alignment_bytes));
  } catch (const Error& error) {
    can_grow_ = false;
    return warn(error.what());
  }
  arena_.add(static_cast<std::byte*>(pieces_.back().get()), piece_bytes);
  total_bytes_ += piece_bytes;
}

std::shared_ptr<void> PinnedMemory::pin(std::span<std::byte> bytes) {
  if (bytes.empty()) return nullptr;
  try {
    return gpu_.pin(bytes);
  } catch (const Error& error) {
    warn(error.what());
    return nullptr;
  }
}

void PinnedMemory::warn(const char* reason) {
  if (has_warned_.exchange(true, std::memory_order_relaxed)) return;
  fmt::print(stderr, "furl: warning: some copies to and from GPUs will be slow: {}\n", reason);
}

}  // namespace furl::device
