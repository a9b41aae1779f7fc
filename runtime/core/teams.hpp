// Calls groups of workers together for parallel tasks.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include <furl/detail/frame_cache.hpp>

#include "core/gang.hpp"
#include "model/work.hpp"

namespace furl::core {

class Engine;

/// A gang is queued for all its members under one lock, and each serves its gangs in that order.
/// So the oldest gang is first for all its members, and groups that overlap cannot deadlock.
class Teams {
 public:
  explicit Teams(Engine& engine);

  /// Runs the CPU body of a task that has its data, with a group around `worker`.
  void run(detail::Task& task, int worker);

  /// Relaxed: the notifier's fences order it, and serve() looks under the lock.
  [[nodiscard]] bool is_called(int worker) const {
    return places_[worker].is_called.load(std::memory_order_relaxed);
  }
  /// Takes part in the worker's oldest gang, if it has one.
  void serve(int worker);

 private:
  struct alignas(detail::cache_line_bytes) Place {
    std::atomic<bool> is_called{false};
    // Under the lock.
    std::deque<std::shared_ptr<Gang>> gangs;
    double free_at = 0;  ///< As far as parallel tasks go.
  };

  std::shared_ptr<Gang> call(detail::Task& task, const model::Work& work, int worker);
  std::shared_ptr<Gang> take_oldest(int worker);
  /// Returns the seconds for which the body ran.
  double join(Gang& gang, int worker, bool is_traced);

  Engine& engine_;
  std::mutex lock_;
  std::vector<Place> places_;
};

}  // namespace furl::core
