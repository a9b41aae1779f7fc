// Where the cores' ready tasks wait. Work stealing does that itself, and every other policy is
// behind core/policy_queues.hpp.
#pragma once

#include <memory>

#include <furl/detail/task.hpp>

namespace furl::sched {

using detail::Task;
using detail::TaskList;

struct Pushed {
  Task* next = nullptr;
  /// A queue that was empty no longer is. Only then need a worker be woken: none parks while a
  /// queue has a task, and each that finds work wakes another.
  bool is_news = false;
};

/// Holds ready tasks, and may use their `next` and read the rest. All calls may come from
/// several threads at once, also with the same `worker`. The core wakes and parks the workers.
class Queues {
 public:
  virtual ~Queues() = default;

  /// `ready`, which is not empty, became ready on `worker`. If `is_free`, that worker has nothing
  /// to do, and may be handed a task to run at once.
  virtual Pushed push(int worker, TaskList ready, bool is_free) = 0;

  /// A task for a free worker, or null.
  virtual Task* pop(int worker) = 0;

  /// Asked when pop() gave nothing and no start-up tasks are left to make.
  virtual Task* steal(int /*worker*/) { return nullptr; }
};

std::unique_ptr<Queues> make_stealing_queues(int workers);

}  // namespace furl::sched
