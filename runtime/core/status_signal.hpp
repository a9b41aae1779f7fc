// SIGUSR1, which asks every context of a process what it is waiting for.
#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace furl::core {

/// Takes the signal for good, unless the program has a handler or ignores it. Between two contexts
/// it would otherwise kill the process.
class StatusSignal {
 public:
  /// `report` is called on a thread of its own, once or more after each signal.
  explicit StatusSignal(std::function<void()> report);
  StatusSignal(const StatusSignal&) = delete;
  StatusSignal& operator=(const StatusSignal&) = delete;
  ~StatusSignal();

 private:
  std::atomic<bool> stops_{false};
  std::thread thread_;
};

}  // namespace furl::core
