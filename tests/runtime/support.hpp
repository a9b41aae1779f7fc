// Shared by the runtime's tests, which pass on any number of ranks unless they say otherwise.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <thread>

#include <catch2/catch.hpp>
#include <furl/furl.hpp>

using Catch::Contains;
using furl::Context;
using furl::Index;
using namespace std::chrono_literals;

inline Index sum_over_ranks(Context& context, Index value) {
  context.all_reduce(std::span(&value, 1), furl::Reduction::sum);
  return value;
}

inline void ignore(Index /*task*/) {}

inline Index peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

inline Index resident_bytes() {
  Index mapped = 0;
  Index resident = 0;
  REQUIRE(std::ifstream("/proc/self/statm") >> mapped >> resident);
  return resident * sysconf(_SC_PAGESIZE);
}

/// False if it has not come true within a time that only a fault can explain.
template <typename F>
bool eventually(F condition) {
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!condition() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(100us);
  }
  return condition();
}
