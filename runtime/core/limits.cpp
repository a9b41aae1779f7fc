#include "core/limits.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace furl::core {
namespace {

// The lowest limit in `file` of our control group and those above it. The file holds an amount,
// or "max", and perhaps the period that the amount is for.
double lowest_limit(const char* file) {
  std::filesystem::path group;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::/")) group = line.substr(4);
  }
  double lowest = std::numeric_limits<double>::infinity();
  for (;; group = group.parent_path()) {
    std::ifstream limit("/sys/fs/cgroup" / group / file);
    double amount = 0;
    double period = 0;
    if (limit >> amount) lowest = std::min(lowest, limit >> period ? amount / period : amount);
    if (!group.has_relative_path()) return lowest;
  }
}

}  // namespace

double cpu_quota() {
  static const double cores = lowest_limit("cpu.max");
  return cores;
}

double memory_limit_bytes() {
  static const double bytes = std::min(
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
      lowest_limit("memory.max"));
  return bytes;
}

}  // namespace furl::core
