#include "core/frame_depot.hpp"

#include <new>

namespace furl {

using detail::cache_line_bytes;
using detail::FrameCache;
using detail::Task;

namespace {
constexpr std::align_val_t line_aligned{cache_line_bytes};
}

core::FrameDepot::~FrameDepot() {
  for (void* const slab : slabs_) ::operator delete(slab, line_aligned);
}

Task* core::FrameDepot::take(std::size_t lines) {
  const std::lock_guard lock(lock_);
  if (std::vector<Task*>& batches = batches_[lines]; !batches.empty()) {
    Task* const batch = batches.back();
    batches.pop_back();
    return batch;
  }
  const std::size_t frame_bytes = lines * cache_line_bytes;
  void*& slab = slabs_.emplace_back();
  slab = ::operator new(frame_bytes* FrameCache::batch, line_aligned);
  Task* first = nullptr;
  for (std::size_t i = FrameCache::batch; i-- > 0;) {
    first = new (static_cast<std::byte*>(slab) + i * frame_bytes) Task{nullptr, first, 0, 0};
  }
  return first;
}

void core::FrameDepot::give(Task* batch, std::size_t lines) {
  const std::lock_guard lock(lock_);
  batches_[lines].push_back(batch);
}

Task* FrameCache::take_slowly(std::size_t lines) {
  if (lines >= sizes) return new (::operator new(lines* cache_line_bytes, line_aligned)) Task;
  Shelf& shelf = shelves_[lines];
  shelf.first = shelf.spare != nullptr ? std::exchange(shelf.spare, nullptr) : depot_->take(lines);
  shelf.count = batch;
  return take(lines);
}

void FrameCache::give_slowly(Task* frame, std::size_t lines) {
  if (lines >= sizes) return ::operator delete(frame, line_aligned);
  Shelf& shelf = shelves_[lines];
  if (shelf.spare != nullptr) depot_->give(shelf.spare, lines);
  shelf = {.spare = shelf.first};
  give(frame, lines);
}

}  // namespace furl
