#include "data/matrix_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <numeric>

#include <furl/detail/tile_store.hpp>
#include <furl/error.hpp>

#include "core/engine.hpp"

namespace furl::data {
namespace {

using detail::Cyclic;

Grid complete_grid(Grid grid, int ranks) {
  if (grid.rows == 0 && grid.columns == 0) {
    for (int rows = 1; rows * rows <= ranks; ++rows) {
      if (ranks % rows == 0) grid.rows = rows;
    }
  }
  if (grid.rows == 0) grid.rows = std::max(ranks / grid.columns, 1);
  if (grid.columns == 0) grid.columns = std::max(ranks / grid.rows, 1);
  if (Index{grid.rows} * grid.columns > ranks) {
    throw Error(fmt::format("a grid of {} x {} needs more than the context's {} ranks", grid.rows,
                            grid.columns, ranks));
  }
  return grid;
}

}  // namespace

void require_at_least(Index least, Index value, const char* field) {
  if (value < least) {
    throw Error(fmt::format("a matrix's {} must be at least {}, not {}", field, least, value));
  }
}

MatrixSpec complete(MatrixSpec spec, int ranks) {
  if (spec.tile_columns == 0) spec.tile_columns = spec.tile_rows;
  require_at_least(0, spec.rows, "rows");
  require_at_least(0, spec.columns, "columns");
  require_at_least(1, spec.tile_rows, "tile_rows");
  require_at_least(1, spec.tile_columns, "tile_columns");
  require_at_least(0, spec.grid.rows, "grid.rows");
  require_at_least(0, spec.grid.columns, "grid.columns");
  require_at_least(1, spec.grid.super_rows, "grid.super_rows");
  require_at_least(1, spec.grid.super_columns, "grid.super_columns");
  require_at_least(0, spec.grid.skipped_rows, "grid.skipped_rows");
  require_at_least(0, spec.grid.skipped_columns, "grid.skipped_columns");
  if (std::max(spec.grid.skipped_rows, spec.grid.skipped_columns) > Cyclic::never) {
    throw Error(fmt::format("a grid cannot skip more than {} tiles", Cyclic::never));
  }
  if (spec.owner && spec.layout != Layout::tile) {
    throw Error("a matrix with an owner function needs Layout::tile");
  }
  spec.grid = complete_grid(spec.grid, ranks);
  return spec;
}

int gpu_holding(const Context& context, std::span<std::byte> bytes, Index entry_bytes) {
  const std::string given = fmt::format("the DeviceMemory given on rank {}", context.rank());
  core::Devices* const devices = context.engine().devices();
  if (devices == nullptr) throw Error(given + " needs a GPU, but that rank uses none");
  if (bytes.empty()) return 0;
  const std::optional<int> device = devices->cuda_device_at(bytes.data());
  if (!device) throw Error(given + " is not memory from cudaMalloc");
  if (devices->cuda_device_at(&bytes.back()) != device) {
    throw Error(
        fmt::format("{} ends before its {} entries do", given, std::ssize(bytes) / entry_bytes));
  }
  // CUDA's complex types are aligned to their whole size, unlike the standard's.
  const Index alignment = std::gcd(entry_bytes, 16);
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment != 0) {
    throw Error(fmt::format("{} must be aligned to {} bytes", given, alignment));
  }
  std::vector<int> used;
  for (int gpu = 0; gpu < devices->count(); ++gpu) {
    if (used.emplace_back(devices->cuda_device(gpu)) == *device) return gpu;
  }
  throw Error(fmt::format("{} is on CUDA device {}, but that rank uses only {}; see cuda_device()",
                          given, *device, fmt::join(used, ", ")));
}

}  // namespace furl::data
