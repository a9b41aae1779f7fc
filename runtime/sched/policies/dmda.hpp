// What the policies "dmda" and "dmdas" share: each task goes, when it becomes ready, to the worker
// that should finish it first with the least traffic. After Augonnet, Thibault and Namyst.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include <furl/policy.hpp>

namespace furl::sched {

/// What one worker would make of a task. All in seconds from now.
struct Offer {
  double free;
  double transfer;
  double run;

  [[nodiscard]] double end() const { return std::max(free, transfer) + run; }
};

/// The least of end + beta transfer. A tie goes to the first.
inline std::size_t cheapest(std::span<const Offer> offers, double beta = 1) {
  const auto cost = [&](const Offer& offer) { return offer.end() + beta * offer.transfer; };
  return std::ranges::min_element(offers, {}, cost) - offers.begin();
}

class EarliestEnd {
 public:
  explicit EarliestEnd(const Workers& workers) : workers_(workers), loads_(workers.count()) {}

  /// The worker that is to queue the task.
  int place(ReadyTask& task);
  /// The worker from whose queue `worker` is to pop, if any. That is another core's if its own is
  /// empty, since a prediction must then have been wrong.
  [[nodiscard]] std::optional<int> queue_for(int worker) const;
  /// For a task that leaves that worker's queue.
  void remove(ReadyTask& task, int worker);

 private:
  struct Load {
    Index tasks = 0;
    double seconds = 0;
  };

  const Workers& workers_;
  std::vector<Load> loads_;
  std::unordered_map<const ReadyTask*, double> added_seconds_;
};

}  // namespace furl::sched
