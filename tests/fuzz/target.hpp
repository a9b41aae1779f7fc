// What libFuzzer calls, or else replay.cpp. An input may be refused with a furl::Error; any other
// exception, like a crash, is a finding.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

inline void require(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

/// The path of a file in memory, which holds the input until the next call.
inline std::string file_with(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size),
          "cannot store the input");
  return "/proc/self/fd/" + std::to_string(file);
}
