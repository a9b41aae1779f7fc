#include "core/frame_depot.hpp"

#include <new>

#include "data/allocation.hpp"

namespace furl {

using detail::cache_line_bytes;
using detail::FrameCache;
using detail::Task;

namespace {
constexpr std::align_val_t line_aligned{cache_line_bytes};
// After the first, slabs can have huge pages: the frames of a wide graph would overflow the TLB.
constexpr std::size_t first_slab_bytes = 1 << 20;
constexpr std::size_t later_slab_bytes = 4 << 20;
static_assert(FrameCache::sizes * cache_line_bytes * FrameCache::batch <= first_slab_bytes);
}  // namespace

core::FrameDepot::~FrameDepot() {
  for (const std::span<std::byte> slab : slabs_) detail::unmap_pages(slab.data(), slab.size());
}

std::byte* core::FrameDepot::carve(std::size_t size_bytes) {
  if (unused_.size() < size_bytes) {
    const std::size_t slab_bytes = slabs_.empty() ? first_slab_bytes : later_slab_bytes;
    std::byte* const pages = detail::map_pages(slab_bytes);
    if (pages == nullptr) throw std::bad_alloc();
    unused_ = slabs_.emplace_back(pages, slab_bytes);
  }
  return std::exchange(unused_, unused_.subspan(size_bytes)).data();
}

Task* core::FrameDepot::take(std::size_t lines) {
  const std::lock_guard lock(lock_);
  if (std::vector<Task*>& batches = batches_[lines]; !batches.empty()) {
    Task* const batch = batches.back();
    batches.pop_back();
    return batch;
  }
  const std::size_t frame_bytes = lines * cache_line_bytes;
  std::byte* const memory = carve(frame_bytes * FrameCache::batch);
  Task* first = nullptr;
  for (std::size_t i = FrameCache::batch; i-- > 0;) {
    first = new (memory + i * frame_bytes) Task{nullptr, first, 0, 0};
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
