// Parks idle workers and wakes them when there is work.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include <furl/detail/frame_cache.hpp>

namespace furl::core {

/// A worker with nothing to do searches for a while, and then parks in two phases: it announces
/// that, looks for work once more, and only then sleeps. Whoever adds work does so before it looks
/// for sleepers. The fences on both sides make sure that one of the two sees the other.
class Notifier {
 public:
  using Ticket = std::uint64_t;

  void start_search() { searching_.fetch_add(1, std::memory_order_relaxed); }

  /// Nobody was woken while we searched, so if we found work there may be more.
  void end_search() {
    searching_.fetch_sub(1, std::memory_order_relaxed);
    work_added();
  }

  Ticket prepare_to_park() {
    const Ticket ticket = wakes_.load(std::memory_order_acquire);
    parked_.fetch_add(1, std::memory_order_relaxed);
    searching_.fetch_sub(1, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return ticket;
  }

  /// Sleeps unless a wake came after prepare_to_park().
  void park(Ticket ticket) {
    std::unique_lock lock(lock_);
    ++sleeping_;
    woken_.wait(lock, [&] { return wakes_.load(std::memory_order_relaxed) != ticket; });
    --sleeping_;
  }

  /// Follows prepare_to_park(), with or without park(). The worker is searching again.
  void unpark() {
    searching_.fetch_add(1, std::memory_order_relaxed);
    parked_.fetch_sub(1, std::memory_order_relaxed);
    wake_under_way_.store(false, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }

  void work_added() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (parked_.load(std::memory_order_relaxed) == 0) return;
    if (searching_.load(std::memory_order_relaxed) != 0) return;
    // A wake takes tens of microseconds, in which each small task would pay for another.
    if (wake_under_way_.load(std::memory_order_relaxed)) return;
    wake_one();
  }

  /// For work that is about to spread to all, who would otherwise wake each other in turn.
  void much_work_added() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (parked_.load(std::memory_order_relaxed) != 0) wake_all();
  }

  void wake_all() {
    std::unique_lock lock(lock_);
    if (!announce_wake()) return;
    lock.unlock();  // A worker may take our core at once, and would find the lock taken.
    woken_.notify_all();
  }

 private:
  // Under the lock throughout, or a worker that parks just now could take the signal and sleep on.
  void wake_one() {
    const std::lock_guard lock(lock_);
    if (announce_wake()) woken_.notify_one();
  }

  // Needs the lock. False if nobody sleeps.
  bool announce_wake() {
    wakes_.fetch_add(1, std::memory_order_release);
    if (sleeping_ > 0) wake_under_way_.store(true, std::memory_order_relaxed);
    return sleeping_ > 0;
  }

  // Read for many a push, and written only around a sleep.
  alignas(detail::cache_line_bytes) std::atomic<int> parked_{0};
  std::atomic<bool> wake_under_way_{false};
  alignas(detail::cache_line_bytes) std::atomic<int> searching_{0};
  std::atomic<Ticket> wakes_{0};  // Written under the lock.
  std::mutex lock_;
  int sleeping_ = 0;  // Under the lock. A sleeper is sure to clear wake_under_way_ again.
  std::condition_variable woken_;
};

}  // namespace furl::core
