// Lets one call at a time use the process's context, and keeps forks and calls apart.
#pragma once

#include <atomic>

namespace furl::lapack {

/// A mutex would not say who holds it. Sequentially consistent, as it is far from any hot path.
class Turnstile {
 public:
  /// False during another call. A fork is waited out instead: OpenBLAS stops its threads for one,
  /// and a call that we forwarded meanwhile would hang.
  bool try_lock() {
    for (int seen = 0; !inside_.compare_exchange_strong(seen, call); seen = 0) {
      if ((seen & call) != 0) return false;
      inside_.wait(seen);
    }
    return true;
  }

  void unlock() { leave(call); }

  /// Waits for the running call, so that the child finds none half done.
  void before_fork() {
    for (int seen = inside_ += fork; (seen & call) != 0; seen = inside_) inside_.wait(seen);
  }

  void after_fork_in_parent() { leave(fork); }
  void after_fork_in_child() { inside_ = 0; }

 private:
  static constexpr int call = 1;
  static constexpr int fork = 2;

  void leave(int who) {
    inside_ -= who;
    inside_.notify_all();
  }

  std::atomic<int> inside_{0};  ///< The sum of one call at most, and any number of forks.
};

}  // namespace furl::lapack
