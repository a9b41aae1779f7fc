// A worker's free task frames.
#pragma once

#include <array>
#include <cstddef>

#include <furl/detail/task.hpp>

namespace furl::core {
class FrameDepot;
}

namespace furl::detail {

/// Frames take whole cache lines, so that two workers' tasks never share one.
inline constexpr std::size_t cache_line_bytes = 64;

constexpr std::size_t frame_lines(std::size_t parameters, std::size_t flows) {
  return (sizeof(Task) + (parameters + flows) * sizeof(Index) + cache_line_bytes - 1) /
         cache_line_bytes;
}

/// Used by one thread at a time. Where one worker makes frames and another frees them, they
/// travel back through the depot in batches.
class FrameCache {
 public:
  static constexpr std::size_t sizes = 8;  ///< Frames of this many lines come from the heap.
  static constexpr int batch = 256;

  explicit FrameCache(core::FrameDepot& depot) : depot_(&depot) {}

  Task* take(std::size_t lines) {
    if (lines >= sizes || shelves_[lines].first == nullptr) [[unlikely]] {
      return take_slowly(lines);
    }
    Shelf& shelf = shelves_[lines];
    Task* const frame = shelf.first;
    shelf.first = frame->next;
    --shelf.count;
    return frame;
  }

  void give(Task* frame, std::size_t lines) {
    if (lines >= sizes || shelves_[lines].count == batch) [[unlikely]] {
      return give_slowly(frame, lines);
    }
    Shelf& shelf = shelves_[lines];
    frame->next = shelf.first;
    shelf.first = frame;
    ++shelf.count;
  }

 private:
  struct Shelf {
    Task* first = nullptr;
    int count = 0;
    Task* spare = nullptr;  ///< A full batch, so that hovering at the limit takes no lock.
  };

  Task* take_slowly(std::size_t lines);
  void give_slowly(Task* frame, std::size_t lines);

  core::FrameDepot* depot_;
  std::array<Shelf, sizes> shelves_{};
};

}  // namespace furl::detail
