// The single measurements. Each runs in a process of its own, so that no runtime's threads, memory
// or settings are left over for the next.
#pragma once

#include <chrono>
#include <map>
#include <string>

#include <furl/tile.hpp>

namespace furl::bench {

using Figures = std::map<std::string, double>;

template <typename F>
double seconds_of(F action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double peak_memory_bytes();

Index tasks_in(const std::string& shape, Index n);

/// `seconds`, with making and destroying the graph, and `peak_bytes`.
Figures furl_shape(const std::string& shape, Index n, int threads);
Figures openmp_shape(const std::string& shape, Index n, int threads);

/// `seconds`, and for Furl `peak_bytes` and `share_bytes` of the rank that is worst off. A wrong
/// factor throws. Ranks other than 0 give no figures.
Figures furl_potrf(Index n, Index tile, int grid_rows);
Figures furl_split_potrf(Index n, Index tile, Index inner_tile);
Figures lapack_potrf(Index n);
Figures scalapack_potrf(Index n, Index tile, int grid_rows);

/// One rank of a `side` x `side` grid runs its whole part of the Cholesky graph on `tiles` x
/// `tiles` tiles: `startup_seconds`, `seconds`, `tasks`, `points`, `inputs` and `edges`.
Figures pretended_rank(Index tiles, int side);

}  // namespace furl::bench
