// The host memory of tiles that belong to no collection, in a pool that uses GPUs.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "data/temporary.hpp"
#include "device/arena.hpp"
#include "device/driver.hpp"

namespace furl::device {

/// Pinning takes milliseconds and may wait for the device, so this grows in large pieces and never
/// shrinks. Where the system refuses, ordinary memory does the job more slowly, after one warning.
class PinnedMemory final : public data::HostMemory {
 public:
  explicit PinnedMemory(Gpu& gpu) : gpu_(gpu) {}

  std::byte* take(Index size_bytes) override;
  void give_back(std::byte* block, Index size_bytes) noexcept override;

  std::shared_ptr<void> pin(std::span<std::byte> bytes);

 private:
  void grow(Index least_bytes);
  void warn(const char* reason);

  Gpu& gpu_;
  std::atomic<bool> has_warned_{false};  // Relaxed: it orders nothing.
  std::mutex lock_;                      // Guards the rest.
  std::vector<std::shared_ptr<void>> pieces_;
  Index total_bytes_ = 0;
  bool can_grow_ = true;
  Arena arena_;
};

}  // namespace furl::device
