// The view through which a task body sees a WRITE flow.
#pragma once

#include <furl/detail/datum.hpp>
#include <furl/tile.hpp>

namespace furl {

/// An uninitialised tile whose size the body may still choose.
template <typename T>
class NewTile : public Tile<T> {
 public:
  explicit NewTile(detail::Handle& data) : Tile<T>(detail::view<T>(data.get())), data_(&data) {}

  /// Replaces the tile, and whatever was written to it, by an uninitialised one.
  void resize(Index new_rows, Index new_columns = 1) {
    *data_ = detail::allocate({new_rows, new_columns, sizeof(T)});
    static_cast<Tile<T>&>(*this) = detail::view<T>(data_->get());
  }

 private:
  detail::Handle* data_;
};

}  // namespace furl
