// Runs tasks and messages of one pool at a time, and keeps that pool's accounts.
#pragma once

#include <furl/detail/worker.hpp>

#include "core/pool.hpp"

namespace furl::core {

class Engine;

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

  void add_startup_task(detail::TaskClass& type, const Index* key, Index priority) {
    const detail::ClassInfo& info = *type.info;
    make_ready(make_task(type, key, info.parameters, info.flows.size()))->priority += priority;
  }

  // For the guest, which calls leave() afterwards.
  void queue_on(int worker) { index_ = worker; }
  /// Hands an output of another rank's task to its successors or its element here.
  void receive(Pool& pool, int task_class, const Index* key, int output, detail::Handle data);
  /// Queues ready tasks that the pool did not count as active.
  void requeue(Pool& pool, detail::TaskList tasks);

  /// Frees a task that will never run.
  void discard(detail::Task* task);

 private:
  void enter(Pool& pool);
  void report();
  detail::Task* publish(bool is_free);
  void run(detail::Task* task);
  void fail_at(const detail::ClassInfo& info, const Index* key);

  Engine& engine_;
  int index_;
  Pool* pool_ = nullptr;
  Index credit_ = 0;  ///< Of the pool's activity; at least 1 while we are in it.
  Index done_ = 0;
  Index report_after_ = 1;
};

}  // namespace furl::core
