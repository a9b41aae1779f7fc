// What `A(i, j)` is in C++: the name of a tile, whichever rank owns it.
#pragma once

#include <array>
#include <type_traits>

#include <furl/detail/datum.hpp>

namespace furl {

class Context;

namespace detail {

struct TileName {
  const void* collection;
  std::array<Index, 3> indices;
  int dimensions;
  int owner;
  Element* element;  ///< Null unless this rank owns it.
  const Context* context;
  /// Null if only the owner knows the size.
  Extent (*extent)(const TileName&);
};

/// Throws unless this rank has the tile on the host.
const Element& element_on_host(const TileName& name);

}  // namespace detail

/// Sequential code passes it to a function that takes a Tile, and gets the entries. That throws
/// unless this rank has them on the host. An Inserter takes it for a task's argument.
/// It borrows the collection.
template <typename T>
struct TileRef {
  detail::TileName name;

  /// The rank that owns the tile.
  [[nodiscard]] int rank() const { return name.owner; }

  template <typename U>
    requires(std::is_same_v<U, T> || std::is_same_v<U, const T>)
  operator Tile<U>() const {
    return detail::view<U>(&detail::element_on_host(name));
  }
};

}  // namespace furl
