// Keeps ready tasks from all making their hidden copies at once.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <unordered_set>

#include <furl/detail/task.hpp>

namespace furl::device {

/// A task gets its data as soon as it is ready, because where it runs depends on that. One value
/// sent to a thousand writers would thus be copied a thousand times before the first had run.
class CopyThrottle {
 public:
  /// That many tasks may have made copies and not yet run.
  explicit CopyThrottle(Index limit) : limit_(limit) {}

  // For the thread that drives the GPUs.
  /// Takes the task if getting its data would copy a tile.
  bool postpone(detail::Task* task);
  /// The most urgent of those, if it may go on; or else null.
  detail::Task* take_next();
  [[nodiscard]] Index postponed() const { return std::ssize(postponed_); }

  /// For any task that has run, or will not for now. Any thread may call it.
  void forget(const detail::Task* task);

 private:
  const Index limit_;
  std::multimap<Index, detail::Task*, std::greater<>> postponed_;
  std::mutex lock_;
  std::unordered_set<const detail::Task*> admitted_;  // Under the lock.
};

}  // namespace furl::device
