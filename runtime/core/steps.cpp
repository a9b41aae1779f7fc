// How a worker takes a task through detail::Steps, on a core or on behalf of the GPUs.
#include <string>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/nest.hpp"
#include "core/worker.hpp"

namespace furl::core {

using detail::Task;

namespace {

bool concerns_gpus(const Task& task) {
  return task.type->info->data_flows > 0 || steps_of(task).cuda_body != nullptr;
}

bool needs_placing(const Task& task) {
  return !task.is_under_way() && task.missing != Task::resumed && concerns_gpus(task);
}

std::string why_no_gpu(const Task& task) {
  if (steps_of(task).cuda_body == nullptr) return "its CUDA body was left out by FURL_NO_CUDA";
  if (task.type->pool->engine.devices() == nullptr) return "this rank uses no GPU";
  return "the parts of an in_place tile cannot go to a GPU";
}

}  // namespace

Index Worker::divert_to_devices() {
  detail::TaskList to_devices;
  Index left = 0;
  for (detail::TaskList tasks = std::exchange(ready_, {}); !tasks.empty();) {
    Task* const task = tasks.take_first();
    const bool goes = needs_placing(*task);
    (goes ? to_devices : ready_).append(task);
    left += goes ? 0 : 1;
  }
  if (!to_devices.empty()) pool_->devices->place(to_devices);
  return left;
}

// False if the task has been split.
bool Worker::run_body_on_host(Task& task) {
  const detail::Steps& steps = steps_of(task);
  if (steps.cpu_body == nullptr) throw Error("it has no CPU body, and " + why_no_gpu(task));
  for (const detail::Handle& slot : task.slots()) {
    if (slot) data::provide_memory(*slot, pool_->host_memory());
  }
  const bool splits = should_split(task);
  ran_alone_ = !splits && steps.parallelism == detail::Parallelism::none;
  if (!splits) {
    ran_alone_ ? steps.cpu_body(pool_->graph.object.get(), task)
               : engine_.teams().run(task, index_);
    return true;
  }
  auto nest = std::make_unique<Nest>(task);
  steps.recursive_body(pool_->graph.object.get(), task, *nest);
  nest->check_body();
  --credit_;
  Nest::go_on(std::move(nest), index_);
  return false;
}

bool Worker::run_steps(Task& task) {
  void* const graph = pool_->graph.object.get();
  if (task.missing == Task::resumed) return steps_of(task).release(graph, *this, task);
  if (pool_->has_failed()) {
    discard(&task);
    return false;
  }
  if (!task.is_under_way()) steps_of(task).acquire(graph, *this, task);
  if (task.missing != Task::executed && !run_body_on_host(task)) return false;
  leave_host(task);
  return steps_of(task).release(graph, *this, task);
}

void Worker::leave_host(Task& task) {
  if (!task.is_under_way()) return;
  task.missing = 0;
  Devices* const devices = task.type->pool->devices;
  if (devices != nullptr && concerns_gpus(task)) devices->leave_host(task);
}

// Other tasks may be waiting for a claim to end, so a task is held back only without its claims.
bool Worker::hold_back(Task* task) {
  if (task->missing == Task::executed) return false;
  if (task->missing != Task::staged) return pool_->detain(task);
  leave_host(*task);
  task->missing = Task::acquired;
  ready_.append(task);
  ++ready_count_;
  publish(false);
  return true;
}

bool Worker::acquire(Task* task) {
  enter(*task->type->pool);
  if (task->type->detained.load(std::memory_order_relaxed) && pool_->detain(task)) {
    ++credit_;
    return false;
  }
  try {
    if (task->missing != Task::acquired) {
      steps_of(*task).acquire(pool_->graph.object.get(), *this, *task);
    }
    task->missing = Task::acquired;
    return true;
  } catch (...) {
    fail(*task);
    abandon(task);
    return false;
  }
}

void Worker::pass_to_cores(Task* task) {
  settle(*task->type->pool);
  task->missing = Task::staged;
  ready_.append(task);
  ++ready_count_;
  publish(false);
}

void Worker::release(Task* task) {
  if (task->type->pool->has_failed()) return abandon(task);
  settle(*task->type->pool);
  const std::uint64_t cause = task->cause;
  run(task, [&] { return steps_of(*task).release(pool_->graph.object.get(), *this, *task); });
  blame_ready_tasks_on(cause);
  publish(false);
}

void Worker::abandon(Task* task) {
  settle(*task->type->pool);
  discard(task);
}

void Worker::settle(Pool& pool) {
  enter(pool);
  ++credit_;
}

}  // namespace furl::core
