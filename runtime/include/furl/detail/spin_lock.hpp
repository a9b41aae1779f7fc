// A lock for sections of a few dozen instructions.
#pragma once

#include <atomic>

namespace furl::detail {

inline void pause_briefly() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

class SpinLock {
 public:
  /// Holds the lock for a scope, as std::lock_guard would at the price of compiling <mutex>.
  class Guard {
   public:
    explicit Guard(SpinLock& lock) : lock_(lock) {
      while (lock.taken_.exchange(true, std::memory_order_acquire)) lock.wait_until_free();
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() { lock_.taken_.store(false, std::memory_order_release); }

   private:
    SpinLock& lock_;
  };

 private:
  void wait_until_free() const;

  std::atomic<bool> taken_{false};
};

}  // namespace furl::detail
