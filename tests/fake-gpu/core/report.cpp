#include "core/report.hpp"

#include <cstdio>
#include <cstdlib>

#include "core/settings.hpp"

namespace fake_gpu {

void report_violation(const std::string& message) {
  fmt::print(stderr, "fake-gpu: {} (seed {})\n", message, settings().seed);
  // Unlike an exit, this stops a debugger here and makes Catch2 name the test.
  std::abort();
}

}  // namespace fake_gpu
