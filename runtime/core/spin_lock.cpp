#include <thread>

#include <furl/detail/spin_lock.hpp>

namespace furl::detail {

void SpinLock::wait_until_free() const {
  // Yielding matters where threads outnumber cores: the holder may be waiting for ours.
  for (int spins = 0; taken_.load(std::memory_order_relaxed); ++spins) {
    spins < 100 ? pause_briefly() : std::this_thread::yield();
  }
}

}  // namespace furl::detail
