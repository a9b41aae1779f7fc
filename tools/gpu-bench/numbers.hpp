// The arithmetic that the routines' inputs and checks share.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include <furl/tile.hpp>

namespace furl::gpu_bench {

/// From -1/2 to 1/2, by SplitMix64's finaliser.
inline double noise(Index i, Index j) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) << 32) + j + 1;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>(static_cast<std::int64_t>(bits ^ (bits >> 31))) * 0x1p-64;
}

inline std::vector<double> sum_of_threads(const std::vector<std::vector<double>>& shares) {
  std::vector<double> sum(shares.front().size());
  for (const std::vector<double>& share : shares) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += share[i];
  }
  return sum;
}

/// In the 2-norm, which keeps a NaN where a maximum would drop it.
inline double relative_distance(const std::vector<double>& found,
                                const std::vector<double>& expected) {
  double distance = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    distance = std::hypot(distance, found[i] - expected[i]);
    size = std::hypot(size, expected[i]);
  }
  return distance / size;
}

}  // namespace furl::gpu_bench
