#include "scalapack/distribution.hpp"

#include <algorithm>
#include <functional>

namespace furl::scalapack {
namespace {

bool is_sound(const Axis& axis) {
  return axis.size >= 0 && axis.first_block >= 1 && axis.block >= 1 && axis.first_owner >= 0 &&
         axis.first_owner < axis.parts;
}

bool has_window(const Axis& axis, Index offset, Index count) {
  return offset >= 0 && count >= 0 && offset + count <= axis.size;
}

// Tiles that go to one process in a row, and how many of them the first block lacks or follows.
std::pair<Index, Index> super_and_skipped(const Axis& axis, Index tile) {
  if (axis.parts == 1) return {1, 0};
  return {axis.block / tile,
          (axis.first_owner * axis.block + axis.block - axis.first_block) / tile};
}

bool are_apart(const Axis& one, const Axis& other) {
  return one.local(one.size) <= other.local_start || other.local(other.size) <= one.local_start;
}

}  // namespace

int Axis::owner(Index i) const {
  if (i < first_block) return first_owner;
  return static_cast<int>((first_owner + 1 + (i - first_block) / block) % parts);
}

Index Axis::end_of_block(Index i) const {
  return i < first_block ? first_block : i + block - (i - first_block) % block;
}

Index Axis::owned_before(Index i) const {
  const Index of_first = mine == first_owner ? std::min(i, first_block) : 0;
  if (i <= first_block) return of_first;
  const Index round = parts * block;
  const Index into_ours =
      (i - first_block) % round - (mine - first_owner - 1 + parts) % parts * block;
  return of_first + (i - first_block) / round * block + std::clamp<Index>(into_ours, 0, block);
}

Axis Axis::window(Index offset, Index count) const {
  return {count, end_of_block(offset) - offset, block, parts, owner(offset), mine, local(offset)};
}

bool Axis::fits_tiles_of(Index tile) const {
  return parts == 1 || (block % tile == 0 && first_block % tile == 0 && first_block <= block);
}

Index Window::local_span() const {
  return rows.owned() == 0 || columns.owned() == 0 ? 0 : (columns.owned() - 1) * ld + rows.owned();
}

bool Window::may_overlap(const Window& other) const {
  if (local_span() == 0 || other.local_span() == 0) return false;
  if (array == other.array && ld == other.ld) {
    return !are_apart(rows, other.rows) && !are_apart(columns, other.columns);
  }
  const auto ends_before = [](const Window& first, const Window& second) {
    return std::less_equal{}(
        first.at(first.rows.local_start + first.local_span(), first.columns.local_start),
        second.at(second.rows.local_start, second.columns.local_start));
  };
  return !ends_before(*this, other) && !ends_before(other, *this);
}

std::optional<MatrixSpec> Window::spec_with(Index tile) const {
  if (!rows.fits_tiles_of(tile) || !columns.fits_tiles_of(tile)) return std::nullopt;
  const auto [super_rows, skipped_rows] = super_and_skipped(rows, tile);
  const auto [super_columns, skipped_columns] = super_and_skipped(columns, tile);
  return MatrixSpec{
      .rows = rows.size,
      .columns = columns.size,
      .tile_rows = tile,
      .grid{rows.parts, columns.parts, super_rows, super_columns, skipped_rows, skipped_columns},
      .layout = Layout::lapack};
}

Descriptor::Descriptor(const int* fields) : type(fields[0]), context(fields[1]) {
  if (type != 1 && type != 2) return;
  const int* const rest = fields + (type == 2 ? 6 : 4);
  rows = fields[2];
  columns = fields[3];
  first_block_rows = fields[4];
  first_block_columns = fields[5];
  block_rows = rest[0];
  block_columns = rest[1];
  source_row = rest[2];
  source_column = rest[3];
  ld = rest[4];
}

std::optional<Window> Descriptor::window(const GridPlace& grid, Index row, Index column,
                                         Index window_rows, Index window_columns) const {
  const Axis down{rows, first_block_rows, block_rows, grid.rows, source_row, grid.row};
  const Axis across{columns,      first_block_columns, block_columns,
                    grid.columns, source_column,       grid.column};
  if (!is_sound(down) || !is_sound(across) || ld < 1) return std::nullopt;
  if (across.owned() > 0 && ld < down.owned()) return std::nullopt;
  if (!has_window(down, row, window_rows) || !has_window(across, column, window_columns))
    return std::nullopt;
  return Window{down.window(row, window_rows), across.window(column, window_columns), nullptr,
                std::max<Index>(ld, down.owned()), 0};
}

}  // namespace furl::scalapack
