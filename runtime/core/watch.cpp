// What a worker does besides its work while it is traced, or feeds the models.
#include <chrono>

#include "core/engine.hpp"
#include "core/frame_job.hpp"
#include "core/nest.hpp"
#include "core/worker.hpp"

namespace furl::core {

using detail::Task;

namespace {

bool has_run_its_body(const Task& task) {
  return task.missing == Task::executed || task.missing == Task::resumed;
}

}  // namespace

trace::Name name_of(const Task& task) {
  return {task.type->label, {task.key(), static_cast<std::size_t>(task.type->info->parameters)}};
}

trace::Name parent_of(const Pool& pool) {
  return pool.nest != nullptr ? name_of(pool.nest->parent()) : trace::Name{};
}

void Worker::blame_ready_tasks_on(std::uint64_t cause) {
  for (Task* task = ready_.first; task != nullptr; task = task->next) task->cause = cause;
}

// A split or parallel task is timed by those who see it through.
void Worker::run_measured(Task* task) {
  if (has_run_its_body(*task)) return run_task(task);
  model::Work work;
  try {
    work = work_of(*task);
  } catch (...) {
    fail(*task);
    return discard(task);
  }
  ran_alone_ = true;
  const auto start = std::chrono::steady_clock::now();
  run_task(task);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (ran_alone_ && !pool_->has_failed())
    engine_.models().record(work, model::one_core, time.count());
}

// The frame is gone by the end, so what names the task is copied first.
void Worker::run_watched(Task* task) {
  if (stream_ == nullptr) return run_measured(task);
  const trace::Name name = name_of(*task);
  if (name.key.size() > traced_key_.size()) traced_key_.resize(name.key.size());
  for (std::size_t i = 0; i < name.key.size(); ++i) traced_key_[i] = name.key[i];
  trace::Event event{has_run_its_body(*task) ? trace::Kind::finish : trace::Kind::task,
                     {name.label, std::span(traced_key_).first(name.key.size())},
                     parent_of(*pool_),
                     trace::now(),
                     0,
                     task->cause};
  pool_->is_measured ? run_measured(task) : run_task(task);
  event.end = trace::now();
  blame_ready_tasks_on(stream_->cause_at(event.end));
  stream_->add(event);
}

}  // namespace furl::core
