// Keeps a worker from stealing tasks that cost more to move than to run.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

#include <furl/tile.hpp>

namespace furl::core {

/// A steal pulls several cache lines from the victim, and so does each edge that then crosses
/// between the two. A thief whose steals keep giving it only a moment's work, in tiny tasks, waits
/// ever longer before the next. Tuned on furl-bench's stencil.
class StealThrottle {
 public:
  using Clock = std::chrono::steady_clock;

  void stole() {
    stolen_at_ = Clock::now();
    tasks_ = 0;
    has_stolen_ = true;
  }

  void ran_task() { ++tasks_; }

  /// For a worker that has run out of work: how long to leave the others alone.
  Clock::duration next_wait() {
    using namespace std::chrono_literals;
    if (!std::exchange(has_stolen_, false)) return {};
    const Clock::duration busy = Clock::now() - stolen_at_;
    const bool was_worthwhile = busy > std::min<Clock::duration>(tasks_ * 1500ns, 50us);
    wait_ = was_worthwhile ? wait_ / 4 : std::clamp<Clock::duration>(2 * wait_, 2us, 100us);
    return was_worthwhile ? Clock::duration{} : wait_;
  }

 private:
  bool has_stolen_ = false;
  Clock::time_point stolen_at_;
  Index tasks_ = 0;
  Clock::duration wait_{};
};

}  // namespace furl::core
