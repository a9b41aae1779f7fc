#include "shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "routines.hpp"

namespace furl::la::tool {
namespace {

constexpr Index default_order = 2000;

// A side that is still 0 is chosen by the matrix, as square as can be.
void check_grid(const Grid& grid, int ranks) {
  if (grid.rows != 0 && grid.columns != 0 && Index{grid.rows} * grid.columns != ranks) {
    throw UsageError(fmt::format("-P {} -Q {} needs {} ranks, but the job has {}", grid.rows,
                                 grid.columns, Index{grid.rows} * grid.columns, ranks));
  }
  if (const int side = std::max({grid.rows, grid.columns, 1}); ranks % side != 0) {
    throw UsageError(fmt::format("-{} {} does not divide the number of ranks, which is {}",
                                 grid.rows != 0 ? 'P' : 'Q', side, ranks));
  }
}

std::optional<Index> one_of_two(const Options& options, std::optional<Index> first,
                                std::optional<Index> second, const char* flags) {
  if (first && second && *first != *second) {
    throw UsageError(fmt::format("{} needs {} to be equal, not {} and {}", options.routine->name,
                                 flags, *first, *second));
  }
  return first ? first : second;
}

// Larger tiles run the kernels faster and smaller ones keep more workers busy. The balance is at
// 384 for order 8,000 on two workers.
Index tile_size_for_cores(Index order, Index workers) {
  constexpr Index multiple = 32;
  const double ideal =
      5.1 * std::sqrt(static_cast<double>(order) / std::sqrt(static_cast<double>(workers)));
  return std::clamp<Index>(std::llround(ideal / multiple) * multiple, 64, 512);
}

// As large as leaves a GPU eight tiles a side, so that it has updates to run beside a panel. This
// is an estimate, not a measurement.
Index tile_size_for_gpus(Index order, Index gpus) {
  constexpr Index multiple = 256;
  const double ideal = static_cast<double>(order) / (8 * std::sqrt(static_cast<double>(gpus)));
  return std::clamp<Index>(std::llround(ideal / multiple) * multiple, 512, 2048);
}

}  // namespace

Index default_tile_size(Index order, const Machine& machine) {
  return machine.gpus > 0 ? tile_size_for_gpus(order, machine.gpus)
                          : tile_size_for_cores(order, machine.workers);
}

MatrixSpec square_spec(const Options& options, std::optional<Index> file_order,
                       const Machine& machine) {
  check_grid(options.grid, machine.ranks);
  const auto given = one_of_two(options, options.rows, options.columns, "-M and -N");
  const Index order =
      one_of_two(options, given, file_order, "-N and the order of --input").value_or(default_order);
  const Index tile = one_of_two(options, options.tile_rows, options.tile_columns, "-t and -T")
                         .value_or(default_tile_size(order, machine));
  return {.rows = order,
          .columns = order,
          .tile_rows = tile,
          .tile_columns = tile,
          .grid = options.grid};
}

}  // namespace furl::la::tool
