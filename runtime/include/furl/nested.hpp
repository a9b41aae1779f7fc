// What a RECURSIVE body knows as `nested`.
#pragma once

#include <type_traits>

#include <furl/context.hpp>
#include <furl/tiled_matrix.hpp>

namespace furl {

/// Lets a task hand its work to graphs of smaller tasks on this rank. They start when the body has
/// returned, one after the other, and the task is complete when the last has ended.
class Nested {
 public:
  /// Settings::inner_tile.
  [[nodiscard]] virtual Index inner_tile() const = 0;

  /// A matrix whose tiles are views of `tile`, which is one of the task's or a part of one. It
  /// lasts as long as the task. `tile_rows` defaults to inner_tile(), and `tile_columns` to
  /// `tile_rows`. A tile that is only read gives a const matrix.
  template <typename T>
  auto& split(const Tile<T>& tile, Index tile_rows = 0, Index tile_columns = 0) {
    using Entry = std::remove_const_t<T>;
    using Matrix = TiledMatrix<Entry>;
    const detail::Split how{.whole = {tile.rows, tile.columns, sizeof(T)},
                            .memory = {const_cast<Entry*>(tile.data), tile.ld},
                            .tile_rows = tile_rows != 0 ? tile_rows : inner_tile(),
                            .tile_columns = tile_columns};
    check(how);
    auto* const matrix = new Matrix(how, context());
    keep(detail::own(matrix));
    return static_cast<std::conditional_t<std::is_const_v<T>, const Matrix&, Matrix&>>(*matrix);
  }

  /// Adds a graph, all of whose collections come from split(). It is copied, but what its globals
  /// refer to must outlive the task, as the body's locals do not.
  template <typename G>
  void run(const G& graph) {
    add(furl_instantiate(graph));
  }

 protected:
  ~Nested() = default;

 private:
  [[nodiscard]] virtual Context& context() const = 0;
  virtual void check(const detail::Split& split) const = 0;
  virtual void keep(detail::Object object) = 0;
  virtual void add(detail::Graph graph) = 0;
};

}  // namespace furl
