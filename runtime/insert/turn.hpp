// Whether the program is inserting or waiting. It holds a unit of the pool's activity only while it
// could insert more, so that a pool in which everybody waits is found to be stuck.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include <furl/detail/frame_cache.hpp>

#include "core/messenger.hpp"
#include "core/pool.hpp"

namespace furl::insert {

class Turn {
 public:
  /// Before any of the following.
  void open(core::Pool& pool) { pool_ = &pool; }

  // For the program's thread.
  /// A call of the inserter begins. False if the pool has failed, or ended.
  bool enter() {
    if (has_ended_) return false;
    // Only across ranks can the turn be taken away, so one rank is spared the atomic.
    auto state = State::outside;
    const bool has_turn =
        pool_->link == nullptr || state_.compare_exchange_strong(state, State::inside);
    return has_turn && !pool_->has_failed();
  }

  void leave() {
    if (state_.load(std::memory_order_relaxed) != State::inside) return;
    state_.store(State::outside, std::memory_order_release);
  }

  /// Workers evaluate `condition`, one at a time. False if the pool has ended instead.
  bool wait_until(const std::function<bool()>& condition);
  /// Gives up the turn for good, and waits for the pool's end.
  void end();
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  /// The first call makes it.
  core::Messenger& messenger(const std::function<void()>& while_waiting);
  /// Moves the program's own messages, if nobody else does. True if something happened.
  bool poll() { return is_polling_ && messenger_->progress(); }

  // For whoever holds some of the pool's activity.
  [[nodiscard]] bool is_waiting() const { return is_waiting_.load(std::memory_order_relaxed); }
  /// Gives the turn back if its condition holds.
  void check();

  // As Feeder::note_failure() and note_end().
  void revoke();
  void note_end();

 private:
  enum class State { outside, inside, given_up };

  void sleep();

  core::Pool* pool_ = nullptr;
  std::atomic<State> state_{State::outside};
  bool has_ended_ = false;
  std::unique_ptr<core::Messenger> messenger_;
  bool is_polling_ = false;

  // The lock guards the rest. The atomics are written under it.
  alignas(detail::cache_line_bytes) std::mutex lock_;
  std::condition_variable woken_;
  const std::function<bool()>* condition_ = nullptr;
  std::atomic<bool> is_waiting_{false};
  std::atomic<bool> is_over_{false};
};

}  // namespace furl::insert
