#include <fmt/format.h>

#include <algorithm>

#include <furl/detail/tile_store.hpp>
#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/failure.hpp"
#include "core/hash.hpp"
#include "data/allocation.hpp"
#include "data/matrix_arguments.hpp"
#include "data/temporary.hpp"

namespace furl::detail {
namespace {

Index tiles_for(Index entries, Index tile) { return entries == 0 ? 0 : (entries - 1) / tile + 1; }

bool is_empty(const Window& window) { return window.rows == 0 || window.columns == 0; }

MatrixSpec agreed_spec(Context& context, const MatrixSpec& spec) {
  MatrixSpec completed;
  context.fail_together([&] { completed = data::complete(spec, context.ranks()); });
  return completed;
}

// Of the `entries` along one dimension, those in our tiles.
Index owned_entries(const Cyclic& cyclic, Index entries, Index tile) {
  const Index whole_tiles = entries / tile;
  const bool own_ragged_tile = cyclic.next_owned(whole_tiles) == whole_tiles;
  return cyclic.owned_before(whole_tiles) * tile + (own_ragged_tile ? entries % tile : 0);
}

}  // namespace

// A run that is longer than the matrix is shortened, so that no product overflows.
Cyclic::Cyclic(Index parts, Index block, Index mine, Index skipped, Index tiles)
    : Cyclic(parts, std::min(block, tiles + 1), mine) {
  const Index left_of_first_run = std::min(block - skipped % block, block_);
  const Index start = (skipped / block % parts + 1) * block_ - left_of_first_run;
  owned_skipped_ = owned_before(start);
  skipped_ = start;
}

TileStore::TileStore(Context& context, const MatrixSpec& spec, Index entry_bytes,
                     const std::optional<UserMemory>& memory)
    : context_(&context),
      spec_(agreed_spec(context, spec)),
      m(spec_.rows),
      n(spec_.columns),
      mb(spec_.tile_rows),
      nb(spec_.tile_columns),
      mt(tiles_for(m, mb)),
      nt(tiles_for(n, nb)),
      entry_bytes_(entry_bytes),
      rank_(context.rank()),
      identity_(context.engine().identify_matrix()),
      is_on_gpu_(memory && memory->is_on_gpu) {
  const std::string what = fmt::format("a matrix of {} x {}", m, n);
  context.engine().meet("making " + describe());
  if (spec_.owner && !memory) {
    // Asking about every tile could take hours for a size that no distribution can fit.
    const double all = static_cast<double>(m) * static_cast<double>(n);
    check_fit(context, all * static_cast<double>(entry_bytes) / context.ranks(), what);
  }
  Share share;
  context.fail_together([&] { share = find_share(); });
  check_fit(context, share.tiles * sizeof(Element) + (memory ? 0 : share.bytes), what);
  context.fail_together([&] {
    const Index ld = memory && memory->ld != 0 ? memory->ld : std::max<Index>(share.rows, 1);
    if (memory) {
      check_user_memory(share, memory->bytes.size(), ld);
    } else {
      allocation_ = std::make_unique<Allocation>(static_cast<std::size_t>(share.bytes),
                                                 context.is_simulated());
    }
    elements_ = std::vector<Element>(static_cast<std::size_t>(share.tiles));
    const std::span bytes = memory ? memory->bytes : allocation_->bytes();
    attach_tiles(bytes.data(), ld,
                 is_on_gpu_ ? data::gpu_holding(context, bytes, entry_bytes) : no_gpu);
    core::Devices* const devices = context.engine().devices();
    if (devices == nullptr || is_on_gpu_) return;
    if (memory && !bytes.empty() && devices->cuda_device_at(bytes.data())) {
      throw Error(
          fmt::format("the memory given on rank {} is a GPU's: pass it as DeviceMemory", rank_));
    }
    pinning_ = devices->pin(bytes);
  });
}

TileStore::TileStore(const Split& split, Context& context)
    : context_(&context),
      spec_(data::complete({.rows = split.whole.rows,
                            .columns = split.whole.columns,
                            .tile_rows = split.tile_rows,
                            .tile_columns = split.tile_columns,
                            .layout = Layout::lapack},
                           1)),
      m(spec_.rows),
      n(spec_.columns),
      mb(spec_.tile_rows),
      nb(spec_.tile_columns),
      mt(tiles_for(m, mb)),
      nt(tiles_for(n, nb)),
      entry_bytes_(split.whole.entry_bytes),
      rank_(context.rank()),
      is_split_(true),
      is_all_here_(true),
      local_mt_(mt),
      elements_(static_cast<std::size_t>(mt * nt)) {
  attach_tiles(static_cast<std::byte*>(split.memory.data), split.memory.ld);
}

TileStore::TileStore(const TileStore& whole, const Window& window)
    : context_(whole.context_),
      spec_(whole.spec_of(window)),
      cut_rows_(is_empty(window) ? 0 : (window.row + whole.cut_rows_) % whole.mb),
      cut_columns_(is_empty(window) ? 0 : (window.column + whole.cut_columns_) % whole.nb),
      m(window.rows),
      n(window.columns),
      mb(whole.mb),
      nb(whole.nb),
      mt(tiles_for(cut_rows_ + m, mb)),
      nt(tiles_for(cut_columns_ + n, nb)),
      entry_bytes_(whole.entry_bytes_),
      rank_(whole.rank_),
      identity_(core::hash_of(whole.identity_, window.row, window.column)),
      is_split_(whole.is_split_),
      is_all_here_(whole.is_all_here_),
      is_on_gpu_(whole.is_on_gpu_),
      local_mt_(mt) {
  elements_ = std::vector<Element>(is_split_ ? static_cast<std::size_t>(mt * nt)
                                             : static_cast<std::size_t>(find_share().tiles));
  borrow_tiles(whole, window);
}

TileStore::TileStore(TileStore&& other) noexcept = default;
TileStore::~TileStore() = default;

MatrixSpec TileStore::spec_of(const Window& window) const {
  const auto [row, column, rows, columns] = window;
  if (std::min({row, column, rows, columns}) < 0 || rows > m - row || columns > n - column) {
    throw Error(fmt::format("a matrix of {} x {} has no submatrix of {} x {} at ({}, {})", m, n,
                            rows, columns, row, column));
  }
  const Index first_i = (row + cut_rows_) / mb;
  const Index first_j = (column + cut_columns_) / nb;
  MatrixSpec spec = spec_;
  spec.rows = rows;
  spec.columns = columns;
  if (spec.owner) {
    spec.owner = [=, owner = spec_.owner](Index i, Index j) {
      return owner(first_i + i, first_j + j);
    };
  }
  // An owner function ignores these, but describe() tells views apart by them.
  spec.grid.skipped_rows += first_i;
  spec.grid.skipped_columns += first_j;
  return spec;
}

TileStore::Share TileStore::find_share() {
  Share share;
  if (spec_.owner) {
    for_each_local([&](Index i, Index j) {
      listed_.push_back(i + j * mt);
      share.bytes += static_cast<double>(extent_of(i, j).bytes());
    });
    share.tiles = static_cast<double>(listed_.size());
    return share;
  }
  const Grid& grid = spec_.grid;
  const bool in_grid = rank_ < grid.rows * grid.columns;
  rows_ = {grid.rows, grid.super_rows, in_grid ? rank_ / grid.columns : -1, grid.skipped_rows, mt};
  columns_ = {grid.columns, grid.super_columns, in_grid ? rank_ % grid.columns : -1,
              grid.skipped_columns, nt};
  is_all_here_ = in_grid && grid.rows * grid.columns == 1;
  local_mt_ = rows_.owned_before(mt);
  share.tiles = static_cast<double>(local_mt_) * static_cast<double>(columns_.owned_before(nt));
  share.rows = owned_entries(rows_, m, mb);
  share.columns = owned_entries(columns_, n, nb);
  share.bytes = static_cast<double>(share.rows) * static_cast<double>(share.columns) *
                static_cast<double>(entry_bytes_);
  return share;
}

void TileStore::check_user_memory(const Share& share, std::size_t size_bytes, Index ld) const {
  auto needed = static_cast<Index>(share.bytes) / entry_bytes_;
  if (spec_.layout == Layout::lapack) {
    data::require_at_least(std::max<Index>(share.rows, 1), ld, "leading dimension");
    if (needed > 0) needed = (share.columns - 1) * ld + share.rows;
  }
  const Index given = static_cast<Index>(size_bytes) / entry_bytes_;
  if (given < needed) {
    throw Error(fmt::format("this rank's tiles take {} entries, but the memory given has {}",
                            needed, given));
  }
}

void TileStore::attach_tiles(std::byte* memory, Index ld, int gpu) {
  if (elements_.empty()) return;
  auto element = elements_.begin();
  Index packed_bytes = 0;
  for_each_local([&](Index i, Index j) {
    const Extent extent = extent_of(i, j);
    if (spec_.layout == Layout::lapack) {
      const Index offset = rows_.owned_before(i) * mb + columns_.owned_before(j) * nb * ld;
      element->attach(memory + offset * entry_bytes_, extent, ld, gpu);
    } else {
      element->attach(memory + packed_bytes, extent, extent.rows, gpu);
      packed_bytes += extent.bytes();
    }
    ++element;
  });
}

void TileStore::borrow_tiles(const TileStore& whole, const Window& window) {
  const Index first_i = (window.row + whole.cut_rows_) / mb;
  const Index first_j = (window.column + whole.cut_columns_) / nb;
  for_each_local([&](Index i, Index j) {
    const Element& source = whole.element(first_i + i, first_j + j);
    const Copy& tile = source.memory();
    const Index row = window.row + first_row(i) - whole.first_row(first_i + i);
    const Index column = window.column + first_column(j) - whole.first_column(first_j + j);
    std::byte* const corner =
        static_cast<std::byte*>(tile.data) + (row + column * tile.ld) * entry_bytes_;
    element(i, j).attach(corner, extent_of(i, j), tile.ld, source.resident_on);
  });
}

Extent TileStore::extent_of_named(const TileName& name) {
  const auto& store = *static_cast<const TileStore*>(name.collection);
  return store.extent_of(name.indices[0], name.indices[1]);
}

int TileStore::distributed_rank_of(Index i, Index j) const {
  if (spec_.owner) return ask_owner(i, j);
  return static_cast<int>(rows_.part_of(i) * columns_.parts() + columns_.part_of(j));
}

Element& TileStore::distributed_element(Index i, Index j) const {
  if (spec_.owner) return listed_element(i, j);
  return elements_[rows_.owned_before(i) + columns_.owned_before(j) * local_mt_];
}

int TileStore::ask_owner(Index i, Index j) const {
  const int rank = spec_.owner(i, j);
  if (rank < 0 || rank >= context_->ranks()) {
    throw Error(fmt::format("the owner function gives tile ({}, {}) to rank {}, of {} ranks", i, j,
                            rank, context_->ranks()));
  }
  return rank;
}

Element& TileStore::listed_element(Index i, Index j) const {
  const auto found = std::ranges::lower_bound(listed_, i + j * mt);
  if (found == listed_.end() || *found != i + j * mt) {
    throw Error(fmt::format("the owner function changed its answer for tile ({}, {})", i, j));
  }
  return elements_[static_cast<std::size_t>(found - listed_.begin())];
}

void TileStore::refuse_outside(Index i, Index j) const {
  throw Error(
      fmt::format("there is no tile ({}, {}) in a collection of {} x {} tiles", i, j, mt, nt));
}

void TileStore::refuse_remote(Index i, Index j) const {
  throw Error(fmt::format("tile ({}, {}) lives on rank {} and cannot be reached from rank {}", i, j,
                          rank_of(i, j), rank_));
}

void TileStore::refuse_on_gpu(Index i, Index j) {
  throw Error(
      fmt::format("tile ({}, {}) is in a GPU's memory, which tile() cannot show; use fill(), "
                  "gather() or a graph",
                  i, j));
}

std::string TileStore::describe() const {
  const Grid& grid = spec_.grid;
  std::string where = spec_.owner ? "its own distribution"
                                  : fmt::format("grid {}x{}, super-tiles {}x{}", grid.rows,
                                                grid.columns, grid.super_rows, grid.super_columns);
  if (grid.skipped_rows != 0 || grid.skipped_columns != 0) {
    where += fmt::format(", from tile ({}, {})", grid.skipped_rows, grid.skipped_columns);
  }
  if (!is_aligned()) where += fmt::format(", {}x{} into its first tile", cut_rows_, cut_columns_);
  return fmt::format("[{}x{} entries of {} bytes, tiles {}x{}, {}]", m, n, entry_bytes_, mb, nb,
                     where);
}

void TileStore::gather_into(std::span<std::byte> whole) const {
  std::ranges::fill(whole, std::byte{0});
  const auto copy_tile = [&](Index i, Index j) {
    const Element& tile = element(i, j);
    const Copy corner{whole.data() + (first_row(i) + first_column(j) * m) * entry_bytes_, m};
    if (is_on_gpu_) return context_->engine().devices()->copy_now(tile, corner, false);
    data::copy_entries(tile.extent, tile.host, corner);
  };
  const auto error = core::error_of([&] { for_each_local(copy_tile); });
  context_->engine().meet("gathering " + describe());
  context_->engine().share_error(error);
  context_->engine().network().all_reduce(whole, core::Combine::bit_or);
}

void TileStore::replace_tile(Index i, Index j, const std::function<void(const Copy&)>& write) {
  const Element& tile = element(i, j);
  if (!is_on_gpu_) return write(tile.host);
  const Handle entries = allocate(tile.extent);
  write(entries->host);
  context_->engine().devices()->copy_now(tile, entries->host, true);
}

}  // namespace furl::detail
