// Tasks, first in and first out.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <furl/detail/task.hpp>

namespace furl::sched {

/// Unlike a list through the frames, it can name a later task without visiting those before.
class TaskRing {
 public:
  [[nodiscard]] bool empty() const { return head_ == tail_; }
  [[nodiscard]] std::size_t size() const { return tail_ - head_; }
  detail::Task* operator[](std::size_t place) const { return places_[(head_ + place) & mask_]; }

  void append(detail::Task* task) {
    if (size() > mask_) [[unlikely]] {
      grow();
    }
    places_[tail_++ & mask_] = task;
  }

  detail::Task* take_first() { return places_[head_++ & mask_]; }

 private:
  static constexpr std::size_t first_places = 64;

  [[gnu::noinline]] void grow() {
    std::vector<detail::Task*> larger(2 * places_.size());
    for (std::size_t i = head_; i != tail_; ++i)
      larger[i & (larger.size() - 1)] = places_[i & mask_];
    places_ = std::move(larger);
    mask_ = places_.size() - 1;
  }

  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  std::size_t mask_ = first_places - 1;
  std::vector<detail::Task*> places_ = std::vector<detail::Task*>(first_places);
};

}  // namespace furl::sched
