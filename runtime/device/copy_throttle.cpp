#include "device/copy_throttle.hpp"

#include "device/job.hpp"

namespace furl::device {
namespace {

bool would_copy(detail::Task& task) {
  const detail::FlowInfo* flow = task.type->info->flows.data();
  for (const detail::Handle& slot : task.slots()) {
    if (slot && flow->writes && !flow->in_place && !slot->may_write_in_place()) return true;
    ++flow;
  }
  return false;
}

}  // namespace

// A nested task must not wait for a place that its own parent holds.
bool CopyThrottle::postpone(detail::Task* task) {
  if (pool_of(*task).nest != nullptr || !would_copy(*task)) return false;
  postponed_.emplace(task->priority, task);
  return true;
}

detail::Task* CopyThrottle::take_next() {
  if (postponed_.empty()) return nullptr;
  const std::lock_guard lock(lock_);
  if (std::ssize(admitted_) >= limit_) return nullptr;
  detail::Task* const task = postponed_.extract(postponed_.begin()).mapped();
  admitted_.insert(task);
  return task;
}

void CopyThrottle::forget(const detail::Task* task) {
  const std::lock_guard lock(lock_);
  admitted_.erase(task);
}

}  // namespace furl::device
