#include "core/status_signal.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <utility>

namespace furl::core {
namespace {

// A bare futex, since a handler may use little else, and it survives a fork in any state.
// Sequentially consistent: a thread that misses a change of `signals` or of its `stops_` has read
// `alarms` before that was raised, and so does not sleep.
std::atomic<unsigned> alarms{0};
std::atomic<unsigned> signals{0};

void wake_all() {
  ++alarms;
  syscall(SYS_futex, &alarms, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
}

void on_signal(int /*signal*/) {
  const int interrupted_errno = errno;
  ++signals;
  wake_all();
  errno = interrupted_errno;
}

void take_signal_if_free() {
  struct sigaction action {};
  if (sigaction(SIGUSR1, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
}

}  // namespace

StatusSignal::StatusSignal(std::function<void()> report) {
  take_signal_if_free();
  thread_ = std::thread([this, report = std::move(report), answered = signals.load()]() mutable {
    for (unsigned seen = alarms; !stops_; seen = alarms) {
      if (const unsigned asked = signals; asked != std::exchange(answered, asked)) report();
      syscall(SYS_futex, &alarms, FUTEX_WAIT_PRIVATE, seen, nullptr, nullptr, 0);
    }
  });
}

StatusSignal::~StatusSignal() {
  stops_ = true;
  wake_all();
  thread_.join();
}

}  // namespace furl::core
