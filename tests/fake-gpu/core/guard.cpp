#include "core/guard.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "core/allocation.hpp"

namespace fake_gpu {
namespace {

// Of fixed size, because the handler may not allocate.
struct RunningKernel {
  void close_all() {
    for (auto& allocation : opened) {
      if (allocation) std::exchange(allocation, nullptr)->close();
    }
  }

  void remember(const std::shared_ptr<Allocation>& allocation) {
    for (auto& slot : opened) {
      if (!slot) slot = allocation;
      if (slot == allocation) return;
    }
    close_all();
    opened.front() = allocation;
  }

  DeviceSet reachable;
  std::array<std::shared_ptr<Allocation>, 32> opened = {};
};

thread_local RunningKernel* running_kernel = nullptr;

std::mutex handler_mutex;
struct sigaction displaced_handler;  // Guarded by handler_mutex.

// As violation(), without allocating.
[[noreturn]] void stop(const char* cause, const Allocation& allocation, Address address) {
  std::fprintf(stderr,
               "fake-gpu: %s: byte %zu of the %zu allocated at %p on device %d (seed %lu)\n", cause,
               address - allocation.region().begin, allocation.region().column_bytes,
               static_cast<void*>(allocation.pointer()), allocation.device(), settings().seed);
  std::abort();
}

// The displaced handler gets one turn, since it may well hand the signal back to this one.
void pass_on(const siginfo_t& info) {
  {
    const std::lock_guard lock(handler_mutex);
    sigaction(SIGSEGV, &displaced_handler, nullptr);
    displaced_handler = {};
  }
  // A real fault repeats by itself on return.
  if (info.si_code <= 0) std::raise(SIGSEGV);
}

void on_fault(int /*signal*/, siginfo_t* info, void* /*context*/) {
  const Address address = address_of(info->si_addr);
  const auto allocation = info->si_code > 0 ? allocation_at(address) : nullptr;
  if (!allocation) return pass_on(*info);
  if (running_kernel == nullptr) stop("host code touched device memory", *allocation, address);
  if (!running_kernel->reachable[allocation->device()]) {
    stop("a kernel touched another device's memory without peer access", *allocation, address);
  }
  if (address >= allocation->region().end()) {
    stop("a kernel ran past the end of an allocation", *allocation, address);
  }
  const int saved_errno = errno;
  running_kernel->remember(allocation);
  allocation->open_around(address);
  errno = saved_errno;
}

}  // namespace

void install_guard() {
  struct sigaction guard = {};
  guard.sa_sigaction = on_fault;
  guard.sa_flags = SA_SIGINFO;
  struct sigaction present = {};
  const std::lock_guard lock(handler_mutex);
  sigaction(SIGSEGV, nullptr, &present);
  if (present.sa_sigaction != on_fault) sigaction(SIGSEGV, &guard, &displaced_handler);
}

void run_with_device_access(DeviceSet reachable, const std::function<void()>& kernel) {
  install_guard();
  RunningKernel running{reachable};
  running_kernel = &running;
  kernel();
  running_kernel = nullptr;
  // Another kernel that is using one of these faults again and reopens its part.
  running.close_all();
}

}  // namespace fake_gpu
