// The policy "steal": a queue per worker. A worker runs its best new successor at once, and takes
// from another's queue when its own is empty or the other's holds something more urgent.
#include <algorithm>
#include <atomic>
#include <vector>

#include "sched/queues.hpp"
#include "sched/ready_queue.hpp"

namespace furl::sched {
namespace {

class StealingQueues final : public Queues {
 public:
  explicit StealingQueues(int workers) : workers_(workers), places_(workers) {}

  Pushed push(int worker, TaskList ready, bool is_free) override {
    Task* const next = is_free ? take_next(worker, ready) : nullptr;
    if (ready.empty()) return {next};
    note_priorities(ready);
    ReadyQueue& queue = places_[worker].queue;
    // With priorities the choice is left to pop(), since a message may come meanwhile.
    if (is_free && next == nullptr && !has_priorities_.load(std::memory_order_relaxed)) {
      return queue.push_and_pop(ready);
    }
    return {next, queue.push(ready)};
  }

  Task* pop(int worker) override {
    if (Task* const task = most_urgent(worker).pop()) return task;
    return places_[worker].queue.pop();
  }

  Task* steal(int worker) override {
    for (int distance = 1; distance < workers_; ++distance) {
      if (Task* const task = places_[(worker + distance) % workers_].queue.pop()) return task;
    }
    return nullptr;
  }

 private:
  // Looking at more queues than this for each task would cost more than it gains.
  static constexpr int queues_compared = 8;

  struct Place {
    ReadyQueue queue;
    // Where this worker's next comparison starts: the queue that won the last, so that an urgent
    // one is drained, or else further on. Relaxed: any value will do.
    alignas(detail::cache_line_bytes) std::atomic<int> first_compared{0};
  };

  // The best of `ready`, if it would be first in the queues too.
  Task* take_next(int worker, TaskList& ready) {
    Task* before_best = nullptr;
    Task* best = ready.first;
    for (Task* task = best; task->next != nullptr; task = task->next) {
      if (task->next->priority > best->priority) {
        before_best = task;
        best = task->next;
      }
    }
    if (!most_urgent(worker).would_be_first(*best)) return nullptr;
    if (before_best == nullptr) return ready.take_first();
    before_best->next = best->next;
    if (best == ready.last) ready.last = before_best;
    return best;
  }

  void note_priorities(const TaskList& ready) {
    if (has_priorities_.load(std::memory_order_relaxed)) return;
    if (ready.first->priority != 0 || ready.last->priority != 0) {
      has_priorities_.store(true, std::memory_order_relaxed);
    }
  }

  ReadyQueue& most_urgent(int worker) {
    return has_priorities_.load(std::memory_order_relaxed) ? compare_queues(worker)
                                                           : places_[worker].queue;
  }

  ReadyQueue& compare_queues(int worker) {
    Place& own = places_[worker];
    int best = worker;
    int other = own.first_compared.load(std::memory_order_relaxed);
    for (int i = std::min(workers_, queues_compared); i > 0; --i) {
      if (places_[other].queue.top() > places_[best].queue.top()) best = other;
      if (++other == workers_) other = 0;
    }
    own.first_compared.store(best != worker ? best : other, std::memory_order_relaxed);
    return places_[best].queue;
  }

  const int workers_;
  std::vector<Place> places_;
  // Until it is set, no worker reads another's queue while it has work. Relaxed: only a hint.
  std::atomic<bool> has_priorities_{false};
};

}  // namespace

std::unique_ptr<Queues> make_stealing_queues(int workers) {
  return std::make_unique<StealingQueues>(workers);
}

}  // namespace furl::sched
