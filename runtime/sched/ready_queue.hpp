// Ready tasks in order of priority.
#pragma once

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>
#include <vector>

#include <furl/detail/frame_cache.hpp>

#include "core/spin_lock.hpp"
#include "sched/policy.hpp"

namespace furl::sched {

/// A heap of runs of equal priority, so that a graph without priorities pays for no heap. Among
/// equals a later batch goes first, which keeps data warm and a fanning graph's frontier small.
class ReadyQueue {
 public:
  static constexpr Index empty = std::numeric_limits<Index>::min();

  /// The highest priority, or `empty`. Relaxed: only a hint, which pop() checks under the lock.
  [[nodiscard]] Index top() const { return top_.load(std::memory_order_relaxed); }

  void push(TaskList tasks) {
    const std::lock_guard lock(lock_);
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
    const std::lock_guard lock(lock_);
    if (runs_.empty()) return nullptr;
    Task* const task = runs_.front().first;
    runs_.front().first = task->next;
    if (task->next == nullptr) {
      std::pop_heap(runs_.begin(), runs_.end());
      runs_.pop_back();
      publish_top();
    }
    return task;
  }

 private:
  struct Run {
    Index priority;
    Index age;
    Task* first;

    bool operator<(const Run& other) const {
      return priority != other.priority ? priority < other.priority : age < other.age;
    }
  };

  void add_run(Task* first, Task* last) {
    const Index priority = std::max(first->priority, empty + 1);
    if (!runs_.empty() && runs_.front().priority == priority) {
      last->next = std::exchange(runs_.front().first, first);
      return;
    }
    last->next = nullptr;
    runs_.push_back({priority, ++runs_made_, first});
    std::push_heap(runs_.begin(), runs_.end());
  }

  void publish_top() {
    const Index best = runs_.empty() ? empty : runs_.front().priority;
    if (best != top()) top_.store(best, std::memory_order_relaxed);
  }

  alignas(detail::cache_line_bytes) core::SpinLock lock_;
  std::vector<Run> runs_;
  Index runs_made_ = 0;
  // On a line of its own, which other workers keep in their caches while it does not change.
  alignas(detail::cache_line_bytes) std::atomic<Index> top_{empty};
};

}  // namespace furl::sched
