// Ready tasks in order of priority.
#pragma once

#include <atomic>
#include <limits>
#include <vector>

#include <furl/detail/frame_cache.hpp>
#include <furl/detail/spin_lock.hpp>

#include "sched/queues.hpp"
#include "sched/task_ring.hpp"

namespace furl::sched {

/// A heap of runs of equal priority, so that a graph without priorities pays for no heap.
///
/// Among equals, the order keeps the number of frames small. A task that joined several inputs
/// goes to the back: depth first, Cholesky would run its panels ahead and leave a cubic number of
/// updates waiting. Any other goes to the front: breadth first, a tree would be unrolled.
class ReadyQueue {
 public:
  static constexpr Index empty = std::numeric_limits<Index>::min();

  /// The highest priority, or `empty`. Relaxed: only a hint, but exact under the lock.
  [[nodiscard]] Index top() const { return top_.load(std::memory_order_relaxed); }

  [[nodiscard]] bool would_be_first(const Task& task) const {
    return task.missing == Task::joined ? task.priority > top() : task.priority >= top();
  }

  /// True if the queue was empty.
  bool push(TaskList tasks) {
    const detail::SpinLock::Guard lock(lock_);
    const bool was_empty = top() == empty;
    add(tasks);
    return was_empty;
  }

  Task* pop() {
    if (top() == empty) return nullptr;
    const detail::SpinLock::Guard lock(lock_);
    return top() == empty ? nullptr : take_first();
  }

  /// Both for the price of one lock.
  Pushed push_and_pop(TaskList tasks) {
    const detail::SpinLock::Guard lock(lock_);
    const bool was_empty = top() == empty;
    add(tasks);
    Task* const first = take_first();
    return {first, was_empty && top() != empty};
  }

 private:
  // Tuned on furl-bench's cholesky_shape.
  static constexpr std::size_t long_line = 256;
  static constexpr std::size_t fetched_ahead = 4;

  struct Run {
    Index priority;
    Index turn;
    Task* first;

    // Without a branch, which would be mispredicted at every other level of the heap.
    bool operator<(const Run& other) const {
      return (priority < other.priority) | ((priority == other.priority) & (turn < other.turn));
    }
  };

  static Index priority_of(const Task& task) {
    return task.priority == empty ? empty + 1 : task.priority;
  }

  // The rest needs the lock.

  void add(TaskList tasks) {
    while (!tasks.empty()) {
      if (tasks.first->missing == Task::joined) {
        add_to_back(tasks.take_first());
      } else {
        tasks.first = add_to_front(tasks.first);
      }
    }
  }

  void add_to_back(Task* task) {
    const Index priority = priority_of(*task);
    if (priority != back_priority_) restart_back(priority);
    back_.append(task);
  }

  Task* take_first() {
    if (runs_.empty() || runs_.front().priority < back_priority_) return take_from_back();
    Task* const task = runs_.front().first;
    runs_.front().first = task->next;
    if (task->next == nullptr) {
      drop_first_run();
    } else {
      task->next->prefetch();
    }
    return task;
  }

  Task* take_from_back() {
    Task* const task = back_.take_first();
    if (back_.size() > long_line) {
      // By now these have left the cache. The data follows once the frame that names it has come.
      back_[2 * fetched_ahead]->prefetch();
      for (const auto& slot : back_[fetched_ahead]->slots()) detail::prefetch(slot.get());
    } else if (back_.empty()) {
      back_priority_ = empty;
      lower_top();
    }
    return task;
  }

  /// Takes the leading tasks that go together, and returns the others.
  Task* add_to_front(Task* tasks);
  void restart_back(Index priority);
  void add_run(const Run& run);
  void drop_first_run();
  void raise_top(Index priority);
  void lower_top();

  alignas(detail::cache_line_bytes) detail::SpinLock lock_;
  /// The latest tasks to go to the back, as long as they had one priority. They follow all runs of
  /// that priority.
  TaskRing back_;
  Index back_priority_ = empty;
  std::vector<Run> runs_;
  Index runs_made_ = 0;
  // On a line of its own, which other workers keep in their caches while it does not change.
  // Written under the lock.
  alignas(detail::cache_line_bytes) std::atomic<Index> top_{empty};
};

}  // namespace furl::sched
