// The arithmetic that the routines' inputs and checks share.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "host_matrix.hpp"
#include "parallel.hpp"

namespace furl::gpu_bench {

/// From -1/2 to 1/2, by SplitMix64's finaliser.
inline constexpr auto noise = [](Index i, Index j) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) << 32) + j + 1;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>(static_cast<std::int64_t>(bits ^ (bits >> 31))) * 0x1p-64;
};

inline double cube(Index order) { return std::pow(static_cast<double>(order), 3); }

inline std::vector<double> test_vector(Index n) {
  std::vector<double> x(n);
  for (Index i = 0; i < n; ++i) x[i] = 1 + noise(n, i);
  return x;
}

void fill_with(HostMatrix& a, auto entry) {
  parallel_for(a.order(), [&](Index j, int /*thread*/) {
    a.walk_down(0, j, [&](Index i, double& value) { value = entry(i, j); });
  });
}

inline std::vector<double> sum_of(const std::vector<std::vector<double>>& shares) {
  std::vector<double> sum(shares.front().size());
  for (const std::vector<double>& share : shares) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += share[i];
  }
  return sum;
}

/// The matrix of `entry(i, j)` times x.
std::vector<double> product(auto entry, const std::vector<double>& x) {
  std::vector<double> y(x.size());
  parallel_for(std::ssize(x), [&](Index i, int /*thread*/) {
    double sum = 0;
    for (Index j = 0; j < std::ssize(x); ++j) sum += entry(i, j) * x[j];
    y[i] = sum;
  });
  return y;
}

/// The matrix of `part(i, j, a(i, j))` times x.
std::vector<double> product(HostMatrix& a, auto part, const std::vector<double>& x) {
  std::vector shares(loop_threads(), std::vector<double>(x.size()));
  parallel_for(a.order(), [&](Index j, int thread) {
    double* const y = shares[thread].data();
    a.walk_down(0, j, [&](Index i, double entry) { y[i] += part(i, j, entry) * x[j]; });
  });
  return sum_of(shares);
}

inline constexpr auto upper = [](Index i, Index j, double entry) { return i <= j ? entry : 0; };

/// The 2-norm, which keeps a NaN where a maximum would drop it.
inline double length(const std::vector<double>& x) {
  double norm = 0;
  for (const double entry : x) norm = std::hypot(norm, entry);
  return norm;
}

inline double in_roundings(double relative_error, Index order) {
  return relative_error / (static_cast<double>(order) * std::numeric_limits<double>::epsilon());
}

/// |found - expected| / (n eps |expected|)
inline double scaled_distance(std::vector<double> found, const std::vector<double>& expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) found[i] -= expected[i];
  return in_roundings(length(found) / length(expected), std::ssize(expected));
}

}  // namespace furl::gpu_bench
