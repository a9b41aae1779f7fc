// Tasks in an order, of which each worker takes the first that it can run.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include <furl/policy.hpp>

namespace furl::sched {

/// The most urgent first, and among equals the oldest.
using Place = std::pair<Urgency, Index>;
using SortedTasks = std::map<Place, ReadyTask*, std::greater<>>;

/// Keeps apart the tasks that different workers can run, so that none wades through the others'.
class SharedQueue {
 public:
  explicit SharedQueue(const Workers& workers) : workers_(workers.count()) {}

  void push(ReadyTask& task, Urgency urgency) {
    std::vector<bool> able(workers_);
    for (int worker = 0; worker < workers_; ++worker) able[worker] = task.can_run_on(worker);
    queues_[able].emplace(Place{urgency, --turn_}, &task);
  }

  ReadyTask* pop(int worker) {
    SortedTasks* best = nullptr;
    for (auto& [able, queue] : queues_) {
      if (!able[worker] || queue.empty()) continue;
      if (best == nullptr || queue.begin()->first > best->begin()->first) best = &queue;
    }
    return best != nullptr ? best->extract(best->begin()).mapped() : nullptr;
  }

 private:
  int workers_;
  Index turn_ = 0;
  std::map<std::vector<bool>, SortedTasks> queues_;
};

}  // namespace furl::sched
