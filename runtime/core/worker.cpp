#include "core/worker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <furl/derived.hpp>

#include "core/engine.hpp"
#include "core/nest.hpp"
#include "core/stall.hpp"

namespace furl::core {

using detail::Task;

namespace {
constexpr Index credit_drawn = 1 << 16;
thread_local const Worker* worker_of_this_thread = nullptr;
}  // namespace

Worker::Worker(Engine& engine, int index)
    : detail::Worker(engine.network().rank(), engine.network().ranks(), engine.depot(),
                     engine.table()),
      engine_(engine),
      index_(index) {}

void Worker::adopt_this_thread() { worker_of_this_thread = this; }

void Worker::switch_to(Pool& pool) {
  leave();
  pool_ = &pool;
  classes_ = pool.classes.data();
  base_priority_ = pool.priority;
  pool.add_activity(credit_drawn);
  credit_ = credit_drawn;
  // Often enough for a progress bar and for flow control.
  report_after_ = pool.is_open_ended() ? 256 : std::clamp<Index>(pool.expected / 256, 1, 1024);
  if (pool.feeder != nullptr) report_after_ = pool.feeder->tasks_between_reports();
}

void Worker::report() {
  const Index visited = take_visited();
  steps_ += done_ + visited;
  pool_->add({.frames = std::exchange(made_, 0),
              .tasks = std::exchange(done_, 0),
              .hidden_copies = std::exchange(hidden_copies, 0),
              .points_visited = visited});
  // An edge that is sent twice runs its successors twice, and that may never end.
  if (pool_->tasks_done() > pool_->expected && !pool_->is_open_ended()) {
    pool_->fail({Failure::Kind::tasks_missing,
                 fmt::format("{}: more tasks ran than the graph has; is an edge sent twice, or do "
                             "bracket indices repeat a value?",
                             pool_->graph.info->file)});
  }
  if (pool_->feeder != nullptr) pool_->feeder->note_progress();
  pool_->drain_if_done();
}

void Worker::leave() {
  if (pool_ == nullptr) return;
  report();
  Pool& pool = *std::exchange(pool_, nullptr);
  const bool is_alone = pool.link == nullptr;
  if (!pool.drop_activity(credit_) || !is_alone) return;
  if (!pool.has_failed() && !pool.is_complete() && !pool.ends_when_stuck()) explain_stall(pool);
  std::unique_ptr<Nest> nest(pool.nest);
  pool.finish(*this, pool.has_failed() ? std::optional(pool.failure().text) : std::nullopt);
  if (nest) Nest::go_on(std::move(nest), index_);
}

Task* Worker::publish(bool is_free) {
  if (ready_.empty()) return nullptr;
  Index count = std::exchange(ready_count_, 0);
  if (credit_ <= count) [[unlikely]] {
    pool_->add_activity(count + credit_drawn);
    credit_ += count + credit_drawn;
  }
  credit_ -= count;
  if (pool_->devices != nullptr) [[unlikely]] {
    count = divert_to_devices();
    if (count == 0) return nullptr;
  }
  pool_->count_queued(count);
  const auto [next, is_news] = engine_.queues().push(index_, std::exchange(ready_, {}), is_free);
  if (is_news) engine_.notifier().work_added();
  return next;
}

void Worker::fail(const Task& task) { task.type->pool->fail_with_current(task_failed(task)); }

Task* Worker::execute(Task* task) {
  detail::TaskClass& type = *task->type;
  enter(*type.pool);
  ++credit_;
  pool_->count_queued(-1);
  if (type.detained.load(std::memory_order_relaxed) && hold_back(task)) [[unlikely]] {
    return nullptr;
  }
  running_ = task;
  running_class_.store(type.info, std::memory_order_release);
  if (pool_->is_watched) [[unlikely]] {
    run_watched(task);
  } else {
    run_task(task);
  }
  running_ = nullptr;
  running_class_.store(nullptr, std::memory_order_relaxed);
  return publish(true);
}

Task* Worker::start_up(Pool& pool) {
  enter(pool);
  ++credit_;
  if (pool.detain_startup()) return nullptr;
  bool has_more = false;
  try {
    has_more = pool.make_startup_tasks(*this);
  } catch (...) {
    pool.fail_with_current(fmt::format("cannot start {}", pool.graph.info->name));
  }
  if (stream_ != nullptr) blame_ready_tasks_on(pool.nest != nullptr ? pool.nest->cause() : 0);
  if (has_more && pool.devices == nullptr) engine_.queue_startup(pool);
  Task* const next = publish(true);
  // Workers that idle beside the GPUs would otherwise unroll all start-up tasks at once.
  if (has_more && pool.devices != nullptr) pool.devices->queue_startup_later(pool);
  return next;
}

void Worker::receive(Pool& pool, int task_class, const Index* key, int output,
                     detail::Handle data) {
  enter(pool);
  is_receiving_ = true;  // For good: the guest runs no task.
  const detail::ClassInfo& info = *classes_[task_class].info;
  const trace::Ticks start = stream_ != nullptr ? trace::now() : 0;
  try {
    info.receive(pool.graph.object.get(), *this, key, output, data);
  } catch (...) {
    pool.fail_with_current(task_failed(*pool.graph.info, info, key));
  }
  data.reset();  // Before a successor can run and find that it is not the sole holder.
  if (stream_ != nullptr) {
    const trace::Name sender{classes_[task_class].label, {key, key + info.parameters}};
    const trace::Ticks end = trace::now();
    stream_->add({trace::Kind::arrival, sender, {}, start, end, 0});
    blame_ready_tasks_on(stream_->cause_at(end));
  }
  publish(false);
}

void Worker::requeue(Pool& pool, detail::TaskList tasks) {
  enter(pool);
  for (; !tasks.empty(); ++ready_count_) ready_.append(tasks.take_first());
  publish(false);
}

void Worker::discard(Task* task) {
  leave_host(*task);
  for (detail::Handle& slot : task->slots()) slot.reset();
  frames_.give(task, task->type->frame_lines);
}

}  // namespace furl::core

furl::detail::Datum* furl::detail::held_for_reading(const void* data, Index rows, Index columns) {
  const core::Worker* const worker = core::worker_of_this_thread;
  Task* const task = worker != nullptr ? worker->running() : nullptr;
  if (task == nullptr) return nullptr;
  Datum* found = nullptr;
  const FlowInfo* flow = task->type->info->flows.data();
  for (const Handle& slot : task->slots()) {
    const bool writes = (flow++)->writes;
    if (!slot || slot->host.data != data) continue;
    if (writes) return nullptr;
    if (slot->extent.rows == rows && slot->extent.columns == columns) found = slot.get();
  }
  return found;
}
