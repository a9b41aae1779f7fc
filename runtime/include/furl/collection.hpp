// A collection whose distribution and storage are both the user's.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include <furl/detail/element_map.hpp>
#include <furl/tile_ref.hpp>

namespace furl {

/// Tiles of any shapes, named by `Dimensions` indices: the nodes of a tree, the blocks of a mesh.
template <typename T, std::size_t Dimensions = 1>
class Collection {
  static_assert(std::is_trivially_copyable_v<T>, "Furl moves entries between ranks as bytes");

 public:
  using Element = T;
  using Key = std::array<Index, Dimensions>;

  /// `owner` gives a tile's rank. It must give the same answers on every rank and may be called
  /// from any thread. `storage` is called once for each of this rank's tiles that a task uses,
  /// one call at a time; the memory must outlive the collection.
  Collection(Context& context, std::function<int(const Key&)> owner,
             std::function<Tile<T>(const Key&)> storage)
      : owner_(std::move(owner)), storage_(std::move(storage)), elements_(context) {}

  [[nodiscard]] Context& context() const { return elements_.context(); }

  template <typename... I>
  [[nodiscard]] int rank_of(I... indices) const {
    const Key key = key_of(indices...);
    return elements_.checked_rank(owner_(key), key);
  }

  /// Names a tile, for a function that takes a Tile or for an inserted task.
  template <typename... I>
  [[nodiscard]] TileRef<T> operator()(I... indices) {
    return {name_of(indices...)};
  }
  template <typename... I>
  [[nodiscard]] TileRef<const T> operator()(I... indices) const {
    return {name_of(indices...)};
  }

  // What generated code asks of a collection: see detail/collections.hpp.
  [[nodiscard]] std::string describe() const { return "a collection"; }
  [[nodiscard]] Index next_local(int /*dimension*/, Index i) const { return i; }

  template <typename... I>
  [[nodiscard]] detail::Extent extent_of(I... indices) const {
    return element(indices...).extent;
  }

  template <typename... I>
  [[nodiscard]] detail::Element& element(I... indices) const {
    const Key key = key_of(indices...);
    return elements_.find(key, rank_of(indices...), [&](detail::Element& fresh) {
      const Tile<T> tile = storage_(key);
      // nvcc 13 garbles a bare list in braces here.
      fresh.attach(tile.data, detail::Extent{tile.rows, tile.columns, sizeof(T)}, tile.ld);
    });
  }

 private:
  template <typename... I>
  static Key key_of(I... indices) {
    static_assert(sizeof...(I) == Dimensions, "this collection takes another number of indices");
    return {static_cast<Index>(indices)...};
  }

  template <typename... I>
  [[nodiscard]] detail::TileName name_of(I... indices) const {
    static_assert(Dimensions <= 3, "outside a .jdf, a tile is named by at most three indices");
    const int owner = rank_of(indices...);
    detail::Element* const own = owner == context().rank() ? &element(indices...) : nullptr;
    return {this, {static_cast<Index>(indices)...}, Dimensions, owner, own, &context(), nullptr};
  }

  std::function<int(const Key&)> owner_;
  std::function<Tile<T>(const Key&)> storage_;
  detail::ElementMap elements_;
};

}  // namespace furl
