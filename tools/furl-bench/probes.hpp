// The single measurements. Each runs in a process of its own, so that no runtime's threads, memory
// or settings are left over for the next.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <string>
#include <vector>

#include <furl/matrix_spec.hpp>

namespace furl::bench {

using Figures = std::map<std::string, double>;

template <typename F>
double seconds_of(F action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// The median of `times`. The first of several only warms up.
inline double warm_median(const std::vector<double>& times) {
  return median({times.begin() + (times.size() > 1 ? 1 : 0), times.end()});
}

/// The same for `repeats` calls of `run`, which returns its time.
template <typename F>
double warm_median_of(int repeats, F run) {
  std::vector<double> times(repeats);
  std::ranges::generate(times, run);
  return warm_median(times);
}

double peak_memory_bytes();

/// A graph of shapes.hpp, and how to run it.
struct ShapeTrial {
  std::string shape;
  Index n;
  int threads;
  Index iterations;  ///< Of keep_busy() in each task.
  int repeats;
};

/// `seconds`, with making and destroying the graph, and `peak_bytes`.
Figures furl_shape(const ShapeTrial& trial);
/// The same with inserted tasks.
Figures inserted_shape(const ShapeTrial& trial);

/// A routine, and the square matrix that it is to work on.
struct Trial {
  std::string routine;
  Index n;
  Index tile;     ///< For Furl, 0 is its default.
  int grid_rows;  ///< The same.
  int repeats;

  [[nodiscard]] MatrixSpec spec() const {
    return {.rows = n, .columns = n, .tile_rows = tile, .grid{grid_rows}};
  }
};

/// potrf, getrf or geqrf, or for Furl geqrf-panels: `seconds`. Furl also gives its `tile`, and
/// summed over the ranks the `peak_bytes`, the `t_bytes` of QR's T factors, and the `extra_bytes`
/// that the call added to the peak beside those. A wrong factor throws. Only rank 0 gives figures.
Figures furl_factor(const Trial& trial);
Figures furl_split_factor(const Trial& trial, Index inner_tile);
Figures derived_factor(Trial trial);
Figures openblas_factor(const std::string& routine, Index n, int repeats);
Figures mkl_factor(const std::string& library, const std::string& routine, Index n, int repeats);
Figures scalapack_factor(const Trial& trial);

/// Throws unless `library` can be loaded and is MKL.
void require_mkl(const std::string& library);

/// gesv or gesv_mixed, with one right-hand side: `seconds` and `tile`.
Figures furl_solve(const Trial& trial);

/// One rank of a `side` x `side` grid runs its whole part of the Cholesky graph on `tiles` x
/// `tiles` tiles: `startup_seconds`, `seconds`, `tasks`, `points`, `inputs` and `edges`.
Figures pretended_rank(Index tiles, int side);

inline constexpr std::array discovery_forms{"compiled", "inserted", "inserted-broadcast", "trimmed",
                                            "trimmed-broadcast"};

struct Discovery {
  std::string routine;  ///< potrf or geqrf.
  /// One of the above, or "outside": inserted, on a rank that owns nothing.
  std::string form;
  Index tiles;
  int side;
};

/// The same in any form, and for QR too: `seconds` and `tasks`. Under a launcher the ranks are
/// real, and the tasks are those of all.
Figures discovery(const Discovery& trial);

/// The `seconds` in which all cores do `flops` in bare multiply-adds, and their `vector_bits`.
Figures fma_limit(Index flops);
/// The `seconds` in which two ranks hand one double to and fro `hops` times.
Figures bare_messages(Index hops, int repeats);
/// The `seconds` of one iteration of keep_busy().
Figures body_iteration();

}  // namespace furl::bench
