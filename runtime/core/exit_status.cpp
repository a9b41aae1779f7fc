#include "core/exit_status.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace furl::core {
namespace {

std::atomic<bool> has_failed{false};  // Relaxed: it orders nothing.

void correct_status(int status, void* /*argument*/) {
  if (status != 0 || !has_failed.load(std::memory_order_relaxed)) return;
  std::exit(1);  // glibc goes on with the remaining handlers, which may flush the program's files.
}

// When the library is loaded, so that it runs after the program's destructors and MPI_Finalize.
[[maybe_unused]] const int registered = on_exit(correct_status, nullptr);

}  // namespace

void fail_at_exit(const std::string& error) {
  has_failed.store(true, std::memory_order_relaxed);
  std::fputs(fmt::format("furl: error: {}\n", error).c_str(), stderr);
}

}  // namespace furl::core
