#include "insert/turn.hpp"

#include "core/backoff.hpp"
#include "core/engine.hpp"

namespace furl::insert {

core::Messenger& Turn::messenger(const std::function<void()>& while_waiting) {
  if (!messenger_) messenger_ = core::make_messenger(*pool_, while_waiting);
  is_polling_ = messenger_->needs_polling();
  return *messenger_;
}

bool Turn::wait_until(const std::function<bool()>& condition) {
  {
    const std::lock_guard lock(lock_);
    if (condition()) return true;
    condition_ = &condition;
    is_waiting_.store(true, std::memory_order_relaxed);
  }
  sleep();
  const std::lock_guard lock(lock_);
  if (std::exchange(condition_, nullptr) == nullptr) return true;
  state_.store(State::given_up);
  return false;
}

// Our unit goes by way of a worker, since whoever drops the last one may have to end the pool.
void Turn::sleep() {
  if (state_.load() != State::given_up) pool_->engine.offer_startup(*pool_, false);
  const auto is_due = [&] { return !is_waiting() || is_over_.load(std::memory_order_relaxed); };
  if (pool_->link != nullptr) {
    pool_->engine.network().attend(*pool_, [&] {
      poll();
      return is_due();
    });
  }
  for (core::Backoff backoff; is_polling_ && !is_due();) {
    if (poll()) backoff.something_happened();
    std::unique_lock lock(lock_);
    woken_.wait_for(lock, backoff.sleep_time(), is_due);
  }
  std::unique_lock lock(lock_);
  woken_.wait(lock, is_due);
}

void Turn::end() {
  if (std::exchange(has_ended_, true)) return;
  auto state = State::outside;
  state_.compare_exchange_strong(state, State::inside);
  wait_until([] { return false; });
  pool_->wait();
  messenger_.reset();
  is_polling_ = false;
  pool_->engine.forget_feeder(pool_->lane);
}

void Turn::check() {
  const std::lock_guard lock(lock_);
  if (condition_ == nullptr || !(*condition_)()) return;
  condition_ = nullptr;
  pool_->add_activity(1);
  is_waiting_.store(false, std::memory_order_relaxed);
  woken_.notify_one();
}

void Turn::revoke() {
  auto state = State::outside;
  if (state_.compare_exchange_strong(state, State::given_up)) pool_->drop_activity(1);
}

void Turn::note_end() {
  const std::lock_guard lock(lock_);
  is_over_.store(true, std::memory_order_relaxed);
  woken_.notify_one();
}

}  // namespace furl::insert
