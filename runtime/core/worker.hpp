// Runs tasks and messages of one pool at a time, and keeps that pool's accounts.
#pragma once

#include <furl/detail/worker.hpp>

#include "core/pool.hpp"
#include "trace/stream.hpp"

namespace furl::core {

class Engine;

trace::Name name_of(const detail::Task& task);
/// The task that a nested pool is a part of, or else no name.
trace::Name parent_of(const Pool& pool);

/// Each worker thread has one. Another, the guest, belongs to whoever drives the network.
class alignas(detail::cache_line_bytes) Worker : public detail::Worker {
 public:
  Worker(Engine& engine, int index);

  /// Runs a ready task, and returns the one that the policy wants to run next, if any.
  detail::Task* execute(detail::Task* task);
  /// Makes a chunk of the pool's start-up tasks. Returns as execute() does.
  detail::Task* start_up(Pool& pool);
  /// Settles with the current pool. Until then that pool is not idle.
  void leave();

  /// Whether a task has queued messages since the last call.
  bool take_sent() { return std::exchange(sent_, false); }
  void note_sent() { sent_ = true; }

  void add_startup_task(detail::TaskClass& type, const Index* key, Index priority) {
    const detail::ClassInfo& info = *type.info;
    detail::Task* const task = frames_.take(type.frame_lines);
    task->type = &type;
    for (int i = 0; i < info.parameters; ++i) task->key()[i] = key[i];
    task->missing = 0;
    for (std::size_t i = 0; i < info.flows.size(); ++i) {
      new (task->data(info.parameters) + i) detail::Handle();
    }
    ++made_;
    make_ready(task)->priority += priority;
  }

  /// A ready task that follows those of its priority. The caller fills in its key and its flows.
  detail::Task* add_inserted_task(detail::TaskClass& type, Index priority) {
    detail::Task* const task = frames_.take(type.frame_lines);
    task->type = &type;
    task->missing = detail::Task::joined;
    ++made_;
    make_ready(task)->priority = priority;
    return task;
  }

  void add_ready_task(detail::Task* task) {
    ready_.append(task);
    ++ready_count_;
  }

  /// Makes this the worker whose task furl::derived() looks at, on the calling thread.
  void adopt_this_thread();
  [[nodiscard]] detail::Task* running() const { return running_; }
  /// For any thread. Acquire pairs with execute(), for a class that was made while its pool ran.
  [[nodiscard]] const detail::ClassInfo* running_class() const {
    return running_class_.load(std::memory_order_acquire);
  }

  void record_on(trace::Stream& stream) { stream_ = &stream; }

  [[nodiscard]] int index() const { return index_; }

  /// The tasks and edges that it has dealt with in its life.
  [[nodiscard]] Index steps() const { return steps_ + done_ + visited(); }

  // For the guest, which calls leave() afterwards.
  void queue_on(int worker) { index_ = worker; }
  /// Hands an output of another rank's task to its successors or its element here.
  void receive(Pool& pool, int task_class, const Index* key, int output, detail::Handle data);
  /// Queues ready tasks that the pool did not count as active.
  void requeue(Pool& pool, detail::TaskList tasks);

  // For the thread that drives the GPUs, which calls leave() afterwards. A task comes with one
  // unit of activity, which each of these gives back unless the task stays the caller's.
  /// Gets a ready task's data. False if the task is no longer the caller's.
  bool acquire(detail::Task* task);
  /// Queues a task whose data is on the host.
  void pass_to_cores(detail::Task* task);
  /// Releases the successors of a task whose body has run.
  void release(detail::Task* task);
  /// For a task of a pool that has failed.
  void abandon(detail::Task* task);
  /// Gives back a unit of activity that was held for something else.
  void settle(Pool& pool);

  /// Fails the task's pool with the exception that is being handled.
  static void fail(const detail::Task& task);
  /// Frees a task that will never run.
  void discard(detail::Task* task);

 private:
  void enter(Pool& pool) {
    if (&pool != pool_) switch_to(pool);
  }
  void switch_to(Pool& pool);
  void report();
  detail::Task* publish(bool is_free);
  /// `action` returns whether the task is complete, rather than suspended.
  template <typename F>
  void run(detail::Task* task, F action);

  [[gnu::always_inline]] void run_task(detail::Task* task) {
    run(task, [&] {
      const auto function = task->type->info->run;
      return function == nullptr ? run_steps(*task)
                                 : function(pool_->graph.object.get(), *this, *task);
    });
  }

  // watch.cpp
  void run_watched(detail::Task* task);
  void run_measured(detail::Task* task);
  void blame_ready_tasks_on(std::uint64_t cause);

  // steps.cpp
  bool run_steps(detail::Task& task);
  bool run_body_on_host(detail::Task& task);
  /// For a task of a class that is detained. False if it may run after all.
  bool hold_back(detail::Task* task);
  static void leave_host(detail::Task& task);
  /// Returns how many ready tasks are left for the cores.
  Index divert_to_devices();

  Engine& engine_;
  int index_;
  Pool* pool_ = nullptr;
  detail::Task* running_ = nullptr;
  std::atomic<const detail::ClassInfo*> running_class_{nullptr};
  Index credit_ = 0;  ///< Of the pool's activity; at least 1 while we are in it.
  Index done_ = 0;
  Index steps_ = 0;  ///< Those that were reported.
  Index report_after_ = 1;
  trace::Stream* stream_ = nullptr;
  std::vector<Index> traced_key_;
  bool ran_alone_ = false;  ///< The last task was neither split nor parallel.
};

template <typename F>
[[gnu::always_inline]] inline void Worker::run(detail::Task* task, F action) {
  try {
    if (!action()) return;
  } catch (...) {
    fail(*task);
    forget_sends();
    discard(task);
    return;
  }
  frames_.give(task, task->type->frame_lines);
  if (++done_ >= report_after_) report();
}

}  // namespace furl::core
