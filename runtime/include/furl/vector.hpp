// A one-dimensional collection.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <furl/tiled_matrix.hpp>

namespace furl {

/// `n` entries in `nt` tiles of `nb`, dealt out to the ranks in turn. In a .jdf, `V(i)` is a
/// tile, and formulas may use `V.n`, `V.nb` and `V.nt`.
template <typename T>
class Vector {
  TiledMatrix<T> column_;

 public:
  using Element = T;
  using Owner = std::function<int(Index)>;

  /// A vector of zeros. If set, `owner` gives the rank of each tile. Collective.
  Vector(Context& context, Index size, Index tile_size = 1, const Owner& owner = {})
      : column_(context, as_column(size, tile_size, owner)) {}

  /// A vector in the caller's memory, which holds this rank's tiles in order. Collective.
  Vector(Context& context, Index size, Index tile_size, std::span<T> memory,
         const Owner& owner = {})
      : column_(context, as_column(size, tile_size, owner), memory) {}

  const Index n = column_.m;
  const Index nb = column_.mb;
  const Index nt = column_.mt;

  [[nodiscard]] Context& context() const { return column_.context(); }
  [[nodiscard]] int rank_of(Index i) const { return column_.rank_of(i, 0); }
  [[nodiscard]] bool is_local(Index i) const { return column_.is_local(i, 0); }

  /// Throws unless this rank owns the tile.
  [[nodiscard]] Tile<T> tile(Index i) { return column_.tile(i, 0); }
  [[nodiscard]] Tile<const T> tile(Index i) const { return column_.tile(i, 0); }

  /// Names a tile, for a function that takes a Tile or for an inserted task.
  [[nodiscard]] TileRef<T> operator()(Index i) { return {column_.name_of(i, 0, 1)}; }
  [[nodiscard]] TileRef<const T> operator()(Index i) const { return {column_.name_of(i, 0, 1)}; }

  /// Sets this rank's entries to `value(index)`.
  template <typename F>
  void fill(F value) {
    column_.fill([&](Index row, Index /*column*/) { return value(row); });
  }

  /// All entries, on every rank. Collective.
  [[nodiscard]] std::vector<T> gather() const { return column_.gather(); }

  // What generated code asks of a collection: see detail/collections.hpp.
  [[nodiscard]] std::string describe() const { return column_.describe(); }
  [[nodiscard]] detail::Element& element(Index i) const { return column_.element(i, 0); }
  [[nodiscard]] detail::Extent extent_of(Index i) const { return column_.extent_of(i, 0); }
  [[nodiscard]] Index next_local(int /*dimension*/, Index i) const {
    return column_.next_local(0, i);
  }

 private:
  static MatrixSpec as_column(Index size, Index tile_size, const Owner& owner) {
    MatrixSpec spec{
        .rows = size, .columns = 1, .tile_rows = tile_size, .tile_columns = 1, .grid{.columns = 1}};
    if (owner) spec.owner = [owner](Index i, Index /*j*/) { return owner(i); };
    return spec;
  }
};

}  // namespace furl
