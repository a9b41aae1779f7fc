// Paces a thread that polls and has nothing else to do.
#pragma once

#include <algorithm>
#include <chrono>

namespace furl::core {

/// Such a thread may share its core with a worker, so the longer nothing happens, the longer it
/// sleeps.
class Backoff {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds longest_sleep{1000};

  void something_happened() { last_event_ = Clock::now(); }

  [[nodiscard]] Clock::duration quiet_time() const { return Clock::now() - last_event_; }

  [[nodiscard]] Clock::duration sleep_time() const {
    constexpr std::chrono::microseconds shortest_sleep{20};
    return std::clamp<Clock::duration>(quiet_time() / 2, shortest_sleep, longest_sleep);
  }

 private:
  Clock::time_point last_event_ = Clock::now();
};

}  // namespace furl::core
