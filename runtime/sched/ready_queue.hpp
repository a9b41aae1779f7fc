// Ready tasks in order of priority.
#pragma once

#include <algorithm>
#include <atomic>
#include <limits>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/spin_lock.hpp>

#include "sched/policy.hpp"

namespace furl::sched {

/// A heap of runs of equal priority, so that a graph without priorities pays for no heap.
///
/// Among equals, the order keeps the number of frames small. A task that joined several inputs
/// goes to the back: depth first, Cholesky would run its panels ahead and leave a cubic number of
/// updates waiting. Any other goes to the front: breadth first, a tree would be unrolled.
class ReadyQueue {
 public:
  static constexpr Index empty = std::numeric_limits<Index>::min();

  /// The highest priority, or `empty`. Relaxed: only a hint, which pop() checks under the lock.
  [[nodiscard]] Index top() const { return top_.load(std::memory_order_relaxed); }

  [[nodiscard]] bool would_be_first(const Task& task) const {
    return task.missing == Task::joined ? task.priority > top() : task.priority >= top();
  }

  void push(TaskList tasks) {
    const detail::SpinLock::Guard lock(lock_);
    while (!tasks.empty()) {
      Task* const first = tasks.first;
      Task* last = tasks.take_first();
      while (!tasks.empty() && tasks.first->priority == first->priority) last = tasks.take_first();
      add_run(first, last);
    }
    publish_top();
  }

  Task* pop() {
    if (top() == empty) return nullptr;
    const detail::SpinLock::Guard lock(lock_);
    if (runs_.empty()) return nullptr;
    Task* const task = runs_.front().first;
    runs_.front().first = task->next;
    if (task->next == nullptr) {
      std::pop_heap(runs_.begin(), runs_.end());
      runs_.pop_back();
      publish_top();
    } else {
      // A frame that has waited its turn has left the cache.
      __builtin_prefetch(task->next);
      __builtin_prefetch(task->next + 2);
    }
    return task;
  }

 private:
  struct Run {
    Index priority;
    Index turn;
    Task* first;
    Task* last;

    bool operator<(const Run& other) const {
      return priority != other.priority ? priority < other.priority : turn < other.turn;
    }
  };

  void add_run(Task* first, Task* last) {
    const Index priority = std::max(first->priority, empty + 1);
    const bool to_back = first->missing == Task::joined;
    last->next = nullptr;
    if (runs_.empty() || runs_.front().priority != priority) {
      ++runs_made_;
      runs_.push_back({priority, to_back ? -runs_made_ : runs_made_, first, last});
      std::push_heap(runs_.begin(), runs_.end());
    } else if (to_back) {
      std::exchange(runs_.front().last, last)->next = first;
    } else {
      last->next = std::exchange(runs_.front().first, first);
    }
  }

  void publish_top() {
    const Index best = runs_.empty() ? empty : runs_.front().priority;
    if (best != top()) top_.store(best, std::memory_order_relaxed);
  }

  alignas(detail::cache_line_bytes) detail::SpinLock lock_;
  std::vector<Run> runs_;
  Index runs_made_ = 0;
  // On a line of its own, which other workers keep in their caches while it does not change.
  alignas(detail::cache_line_bytes) std::atomic<Index> top_{empty};
};

}  // namespace furl::sched
