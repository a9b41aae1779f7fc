// A lock for sections of a few dozen instructions.
#pragma once

#include <atomic>
#include <thread>

namespace furl::core {

inline void pause_briefly() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

class SpinLock {
 public:
  void lock() {
    while (taken_.exchange(true, std::memory_order_acquire)) {
      // Yielding matters where threads outnumber cores: the holder may be waiting for ours.
      for (int spins = 0; taken_.load(std::memory_order_relaxed); ++spins) {
        spins < 100 ? pause_briefly() : std::this_thread::yield();
      }
    }
  }

  void unlock() { taken_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> taken_{false};
};

}  // namespace furl::core
