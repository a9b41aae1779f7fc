// The memory behind all task frames of a context.
#pragma once

#include <array>
#include <mutex>
#include <span>
#include <vector>

#include <furl/detail/frame_cache.hpp>

namespace furl::core {

/// Deals in batches of FrameCache::batch frames, linked through Task::next.
class FrameDepot {
 public:
  FrameDepot() = default;
  FrameDepot(const FrameDepot&) = delete;
  FrameDepot& operator=(const FrameDepot&) = delete;
  ~FrameDepot();

  detail::Task* take(std::size_t lines);
  void give(detail::Task* batch, std::size_t lines);

 private:
  std::byte* carve(std::size_t size_bytes);

  std::mutex lock_;
  std::array<std::vector<detail::Task*>, detail::FrameCache::sizes> batches_;
  std::vector<std::span<std::byte>> slabs_;
  std::span<std::byte> unused_;  ///< Of the last slab.
};

}  // namespace furl::core
