// The single measurements. Each runs in a process of its own, so that no runtime's threads, memory
// or settings are left over for the next.
#pragma once

#include <chrono>
#include <map>
#include <string>

#include <furl/matrix_spec.hpp>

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

/// A routine, and the square matrix that it is to work on.
struct Trial {
  std::string routine;
  Index n;
  Index tile;
  int grid_rows;

  [[nodiscard]] MatrixSpec spec() const {
    return {.rows = n, .columns = n, .tile_rows = tile, .grid{grid_rows}};
  }
};

/// potrf, getrf or geqrf, or for Furl geqrf-panels: `seconds`. Furl also gives, summed over the
/// ranks, the `t_bytes` of QR's T factors and the `extra_bytes` that the call added to the peak
/// memory beside those. A wrong factor throws. Ranks other than 0 give no figures.
Figures furl_factor(const Trial& trial);
Figures furl_split_factor(const Trial& trial, Index inner_tile);
Figures lapack_factor(const std::string& routine, Index n);
Figures scalapack_factor(const Trial& trial);

/// gesv or gesv_mixed, with one right-hand side: `seconds`.
Figures furl_solve(const Trial& trial);

/// One rank of a `side` x `side` grid runs its whole part of the Cholesky graph on `tiles` x
/// `tiles` tiles: `startup_seconds`, `seconds`, `tasks`, `points`, `inputs` and `edges`.
Figures pretended_rank(Index tiles, int side);

}  // namespace furl::bench
