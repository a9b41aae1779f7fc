// The memory behind all task frames of a context.
#pragma once

#include <array>
#include <mutex>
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
  std::mutex lock_;
  std::array<std::vector<detail::Task*>, detail::FrameCache::sizes> batches_;
  std::vector<void*> slabs_;
};

}  // namespace furl::core
