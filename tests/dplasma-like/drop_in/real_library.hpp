// Calling one routine both in the drop-in library and in the real one.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <limits>
#include <vector>

#include <catch2/catch.hpp>

namespace drop_in_test {

enum class By { furl, real };

/// Calls the routine that a program would get, or the one in REAL_LIBRARY.
template <typename... Arguments>
void call(By by, const char* name, Arguments*... arguments) {
  using Length = std::size_t;
  static void* const real = dlopen(REAL_LIBRARY, RTLD_LAZY);
  void* const routine = dlsym(by == By::real ? real : RTLD_DEFAULT, name);
  if (routine == nullptr) FAIL("there is no " << name);
  reinterpret_cast<void (*)(Arguments*..., Length, Length, Length, Length)>(routine)(arguments...,
                                                                                     1, 1, 1, 1);
}

template <typename T>
double distance(const std::vector<T>& one, const std::vector<T>& other) {
  double largest = 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    const double difference = std::abs(one[i] - other[i]) / (1 + std::abs(other[i]));
    if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
    largest = std::max(largest, difference);
  }
  return largest;
}

/// For the random matrices of these tests, whose condition numbers are in the thousands.
constexpr double tolerance = 1e-9;

}  // namespace drop_in_test
