// A dense matrix, cut into tiles that are spread over the ranks.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include <furl/detail/tile_store.hpp>
#include <furl/device_memory.hpp>
#include <furl/matrix_spec.hpp>

namespace furl {

/// In a .jdf, `A(i, j)` is a tile, and formulas may use `A.m`, `A.n`, `A.mb`, `A.nb`, `A.mt` and
/// `A.nt`. A program must leave the tiles alone while a taskpool that uses them runs.
template <typename T>
class TiledMatrix : private detail::TileStore {
  static_assert(std::is_trivially_copyable_v<T>, "Furl moves entries between ranks as bytes");

 public:
  using Element = T;

  /// A matrix of zeros. Collective. A size that cannot fit throws on every rank.
  TiledMatrix(Context& context, const MatrixSpec& spec) : TileStore(context, spec, sizeof(T)) {}

  /// A matrix in the caller's memory, which holds this rank's tiles in `spec.layout`. `ld` is
  /// that of the local array in Layout::lapack, or 0 for its number of rows. Collective.
  TiledMatrix(Context& context, const MatrixSpec& spec, std::span<T> memory, Index ld = 0)
      : TileStore(context, spec, sizeof(T), UserMemory{std::as_writable_bytes(memory), ld}) {}

  /// The same in the caller's memory on a GPU, where tasks use it in place. A graph waits for the
  /// work on that GPU's default stream, and has left its results there when it ends. Collective.
  TiledMatrix(Context& context, const MatrixSpec& spec, DeviceMemory<T> memory, Index ld = 0)
      : TileStore(
            context, spec, sizeof(T),
            UserMemory{std::as_writable_bytes(std::span(memory.data, memory.size)), ld, true}) {}

  /// For Nested::split().
  TiledMatrix(const detail::Split& split, Context& context) : TileStore(split, context) {}

  using TileStore::m, TileStore::n;    // entries
  using TileStore::mb, TileStore::nb;  // of a full tile
  using TileStore::mt, TileStore::nt;  // tiles

  using TileStore::context;
  using TileStore::is_local;
  /// Whether this rank's tiles are in DeviceMemory.
  using TileStore::is_on_gpu;
  using TileStore::rank_of;
  /// The spec with every default filled in. A matrix made from a view's spec has whole tiles, each
  /// on the same rank as the view's tile of the same indices.
  using TileStore::spec;

  /// `first_row(i)` is the row of entries at which tile row `i` begins, and `m` from `mt` on.
  using TileStore::first_column, TileStore::first_row;
  /// Whether only the last tile row and column can be short: true of all but the views that begin
  /// inside a tile.
  using TileStore::is_aligned;

  /// A view of `rows` x `columns` entries from (`row`, `column`) on. Its tiles are ours, cut to
  /// that window, and it borrows their memory. Taskpools do not know that the two overlap: none may
  /// use entries through one while they are written through the other. Not collective.
  [[nodiscard]] TiledMatrix submatrix(Index row, Index column, Index rows, Index columns) {
    return TiledMatrix(*this, detail::Window{row, column, rows, columns});
  }
  // NOLINTNEXTLINE(readability-const-return-type): it is only for reading
  [[nodiscard]] const TiledMatrix submatrix(Index row, Index column, Index rows,
                                            Index columns) const {
    return TiledMatrix(*this, detail::Window{row, column, rows, columns});
  }

  /// Throws unless this rank owns the tile, and has it on the host.
  [[nodiscard]] Tile<T> tile(Index i, Index j) { return detail::view<T>(&element_on_host(i, j)); }
  [[nodiscard]] Tile<const T> tile(Index i, Index j) const {
    return detail::view<const T>(&element_on_host(i, j));
  }

  /// Names a tile, for a function that takes a Tile or for an inserted task.
  [[nodiscard]] TileRef<T> operator()(Index i, Index j) { return {name_of(i, j, 2)}; }
  [[nodiscard]] TileRef<const T> operator()(Index i, Index j) const { return {name_of(i, j, 2)}; }

  /// Calls `visit(i, j)` for each of this rank's tiles, column by column.
  using TileStore::for_each_local;

  /// Sets this rank's entries to `value(row, column)`.
  template <typename F>
  void fill(F value) {
    for_each_local([&](Index i, Index j) {
      replace_tile(i, j, [&](const detail::Copy& memory) {
        const Tile<T> local = detail::view<T>(&element(i, j), memory);
        for (Index column = 0; column < local.columns; ++column) {
          for (Index row = 0; row < local.rows; ++row) {
            local(row, column) = value(first_row(i) + row, first_column(j) + column);
          }
        }
      });
    });
  }

  /// The whole matrix, column-major, on every rank: meant for small results. Collective.
  [[nodiscard]] std::vector<T> gather() const {
    std::vector<T> entries(static_cast<std::size_t>(m * n));
    gather_into(std::as_writable_bytes(std::span(entries)));
    return entries;
  }

  // What generated code asks of a collection: see detail/collections.hpp.
  using TileStore::describe;
  using TileStore::element;
  using TileStore::extent_of;
  using TileStore::is_split;
  using TileStore::name_of;
  using TileStore::next_local;

 private:
  TiledMatrix(const TileStore& whole, const detail::Window& window) : TileStore(whole, window) {}
};

}  // namespace furl
