#include "probes.hpp"

#include <fstream>
#include <stdexcept>

namespace furl::bench {

double peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return 1024 * kibibytes;
  }
  throw std::runtime_error("/proc/self/status gives no peak memory");
}

}  // namespace furl::bench
