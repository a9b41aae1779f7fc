// Keeps a worker from stealing tasks that cost more to move than to run.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include <furl/detail/frame_cache.hpp>
#include <furl/tile.hpp>

namespace furl::core {

/// A steal pulls several cache lines from the victim, and so does each edge that then crosses
/// between the two. A thief whose steals keep giving it only a moment's work, in tiny tasks, waits
/// ever longer before the next. It waits only while some worker is still *racing* through tiny
/// tasks, so larger ones that follow find it at hand.
///
/// Work is counted in steps: tasks and edges. Tuned on furl-bench's stencil and cholesky_shape.
class StealThrottle {
 public:
  using Clock = std::chrono::steady_clock;

  /// When a worker of the context was last found racing. Relaxed: it only steers.
  struct alignas(detail::cache_line_bytes) Race {
    std::atomic<Clock::time_point> seen_at{};
  };

  explicit StealThrottle(Race& race) : race_(race) {}

  // `steps` is the worker's total.

  [[nodiscard]] bool has_ended_lap(Index steps) const { return steps - lap_steps_ >= lap; }

  void end_lap(Index steps, Clock::time_point now) {
    const bool is_racing = now - lap_began_at_ < (steps - lap_steps_) * tiny_step;
    if (is_racing) race_.seen_at.store(now, std::memory_order_relaxed);
    lap_began_at_ = now;
    lap_steps_ = steps;
  }

  void stole(Index steps, Clock::time_point now) {
    stolen_at_ = now;
    steps_when_stolen_ = steps;
    has_stolen_ = true;
  }

  void ran_out_of_work(Index steps, Clock::time_point now) {
    if (!std::exchange(has_stolen_, false)) return;
    const Clock::duration if_tiny = cost_of_a_steal + (steps - steps_when_stolen_) * tiny_step;
    if (now - stolen_at_ > std::min(if_tiny, always_worthwhile)) {
      wait_ /= 4;
    } else {
      wait_ = std::clamp(2 * wait_, cost_of_a_steal, longest_wait);
      waits_until_ = now + wait_;
    }
  }

  [[nodiscard]] bool may_steal(Clock::time_point now) const {
    return now >= waits_until_ ||
           now - race_.seen_at.load(std::memory_order_relaxed) > lap * tiny_step;
  }

 private:
  static constexpr Index lap = 512;
  static constexpr Clock::duration tiny_step = std::chrono::nanoseconds(200);
  static constexpr Clock::duration cost_of_a_steal = std::chrono::microseconds(2);
  static constexpr Clock::duration always_worthwhile = std::chrono::microseconds(200);
  static constexpr Clock::duration longest_wait = std::chrono::milliseconds(20);

  Race& race_;
  Index lap_steps_ = 0;
  Clock::time_point lap_began_at_;
  bool has_stolen_ = false;
  Clock::time_point stolen_at_;
  Index steps_when_stolen_ = 0;
  Clock::duration wait_{};
  Clock::time_point waits_until_;
};

}  // namespace furl::core
