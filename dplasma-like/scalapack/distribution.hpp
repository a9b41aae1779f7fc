// Where ScaLAPACK's descriptors put a matrix's entries. All indices count from 0.
#pragma once

#include <cstddef>
#include <optional>

#include <furl/matrix_spec.hpp>

namespace furl::scalapack {

/// The shape of a grid of processes, and our place in it.
struct GridPlace {
  int rows = -1;
  int columns = -1;
  int row = -1;
  int column = -1;
};

/// The rows or the columns of a matrix, dealt out in blocks of which the first may have any size.
struct Axis {
  Index size;
  Index first_block;
  Index block;
  int parts;
  int first_owner;
  int mine;
  Index local_start = 0;  ///< Of our first one, in the local array.

  [[nodiscard]] int owner(Index i) const;
  [[nodiscard]] Index end_of_block(Index i) const;
  [[nodiscard]] Index owned_before(Index i) const;
  [[nodiscard]] Index owned() const { return owned_before(size); }
  /// Of one of ours, in the local array.
  [[nodiscard]] Index local(Index i) const { return local_start + owned_before(i); }

  [[nodiscard]] Axis window(Index offset, Index count) const;
  [[nodiscard]] bool starts_at_a_block() const { return first_block == block; }
  /// Whether each tile of that size lies in one block, as in Furl's distributions.
  [[nodiscard]] bool fits_tiles_of(Index tile) const;
};

/// A sub-matrix in the caller's memory.
struct Window {
  Axis rows;
  Axis columns;
  std::byte* array;
  Index ld;
  Index entry_bytes;

  [[nodiscard]] bool is_empty() const { return rows.size == 0 || columns.size == 0; }
  /// For local indices.
  [[nodiscard]] std::byte* at(Index row, Index column) const {
    return array + (row + column * ld) * entry_bytes;
  }
  /// From our first entry to our last, with the gaps between the columns.
  [[nodiscard]] Index local_span() const;
  [[nodiscard]] bool may_overlap(const Window& other) const;

  /// For using it where it is, if it can be cut into such tiles.
  [[nodiscard]] std::optional<MatrixSpec> spec_with(Index tile) const;
};

/// Of type 1 or 2.
struct Descriptor {
  int type = 0;
  int context = -1;
  int rows = 0;
  int columns = 0;
  int first_block_rows = 0;
  int first_block_columns = 0;
  int block_rows = 0;
  int block_columns = 0;
  int source_row = 0;
  int source_column = 0;
  int ld = 0;

  explicit Descriptor(const int* fields);

  /// The PBLAS take a source of -1 to mean that all processes have a copy.
  [[nodiscard]] bool is_replicated() const { return source_row == -1 || source_column == -1; }

  /// Nothing if the descriptor is wrong, or the window leaves its matrix. The result has no array.
  [[nodiscard]] std::optional<Window> window(const GridPlace& grid, Index row, Index column,
                                             Index window_rows, Index window_columns) const;
};

}  // namespace furl::scalapack
