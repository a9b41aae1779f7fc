// Walks over the entries of a matrix or a view, block by block and on all workers. The walks know
// only the size of an entry, so their graphs are compiled once for all precisions. All are
// collective, and their actions run on the cores, many at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>

#include <furl/la/types.hpp>

namespace furl::la {

/// A TiledMatrix of any precision, which it borrows.
struct AnyMatrix {
  template <typename T>
  AnyMatrix(const TiledMatrix<T>& a)
      : mt(a.mt),
        nt(a.nt),
        entry_bytes(sizeof(T)),
        grid(a.spec().grid),
        first_row([&a](Index i) { return a.first_row(i); }),
        first_column([&a](Index j) { return a.first_column(j); }),
        context([&a]() -> Context& { return a.context(); }),
        describe([&a] { return a.describe(); }),
        rank_of([&a](Index i, Index j) { return a.rank_of(i, j); }),
        next_local([&a](int dimension, Index i) { return a.next_local(dimension, i); }),
        element([&a](Index i, Index j) -> auto& { return a.element(i, j); }) {}

  Index mt, nt, entry_bytes;
  Grid grid;
  std::function<Index(Index)> first_row, first_column;
  std::function<Context&()> context;
  std::function<std::string()> describe;
  std::function<int(Index, Index)> rank_of;
  std::function<Index(int, Index)> next_local;
  std::function<detail::Element&(Index, Index)> element;
};

constexpr Part part_of(Uplo uplo) { return uplo == Uplo::lower ? Part::lower : Part::upper; }

/// A rectangle of a matrix's entries.
struct Region {
  Index row, column, rows, columns;

  [[nodiscard]] bool starts_on_diagonal() const { return row == column; }
};

/// A region's entries. The diagonal enters a block that an action gets at its corner, or not at
/// all.
struct Block : Region {
  std::byte* data;
  Index ld;  ///< In entries.
  Index entry_bytes;
  Part part = Part::all;  ///< The entries that count. Off the diagonal, all do.

  template <typename T>
  [[nodiscard]] Tile<T> as() const {
    return {reinterpret_cast<T*>(data), rows, columns, ld};
  }

  /// The rows of column `j` that count are those from `first(j)` up to `end(j)`.
  [[nodiscard]] Index first(Index j) const { return part == Part::lower ? std::min(j, rows) : 0; }
  [[nodiscard]] Index end(Index j) const {
    return part == Part::upper ? std::min(j + 1, rows) : rows;
  }
};

using BlockAction = std::function<void(const Block&)>;
using PairAction = std::function<void(const Block& from, const Block& to)>;

/// Calls `action` on blocks that cover that part of `a`, each on the rank that has it. Tiles
/// outside the part are left alone.
void read_blocks(Part part, const AnyMatrix& a, const BlockAction& action);
void write_blocks(Part part, const AnyMatrix& a, const BlockAction& action);

/// Like write_blocks() on `to`, and brings each block the entries of `from` that op(`from`) has in
/// its place, as they are stored. The two may have any tiles, distributions and precisions.
void pair_blocks(Part part, Op op, const AnyMatrix& from, const AnyMatrix& to,
                 const PairAction& action);

/// The entries of `from` that count in `to`, which is of the same precision.
void copy_block(const Block& from, const Block& to);

}  // namespace furl::la
