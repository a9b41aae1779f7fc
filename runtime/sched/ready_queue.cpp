#include "sched/ready_queue.hpp"

#include <algorithm>

namespace furl::sched {

Task* ReadyQueue::add_to_front(Task* tasks) {
  Task* last = tasks;
  while (last->next != nullptr && last->next->priority == tasks->priority &&
         last->next->missing != Task::joined) {
    last = last->next;
  }
  Task* const rest = std::exchange(last->next, nullptr);
  const Index priority = priority_of(*tasks);
  if (!runs_.empty() && runs_.front().priority == priority) {
    last->next = std::exchange(runs_.front().first, tasks);
  } else {
    add_run({priority, ++runs_made_, tasks});
    raise_top(priority);
  }
  return rest;
}

void ReadyQueue::restart_back(Index priority) {
  TaskList former;
  while (!back_.empty()) former.append(back_.take_first());
  if (!former.empty()) add_run({back_priority_, -++runs_made_, former.first});
  back_priority_ = priority;
  raise_top(priority);
}

void ReadyQueue::add_run(const Run& run) {
  runs_.push_back(run);
  std::push_heap(runs_.begin(), runs_.end());
}

void ReadyQueue::drop_first_run() {
  std::pop_heap(runs_.begin(), runs_.end());
  runs_.pop_back();
  lower_top();
}

void ReadyQueue::raise_top(Index priority) {
  if (priority > top()) top_.store(priority, std::memory_order_relaxed);
}

void ReadyQueue::lower_top() {
  const Index best = std::max(back_priority_, runs_.empty() ? empty : runs_.front().priority);
  if (best != top()) top_.store(best, std::memory_order_relaxed);
}

}  // namespace furl::sched
