// The view through which a task body sees a flow's data.
#pragma once

#include <cstdint>
#include <type_traits>

namespace furl {

/// Every index, size and priority.
using Index = std::int64_t;

/// A column-major block of `rows` x `columns` entries whose columns lie `ld` entries apart.
/// It borrows the memory. A flow fed by NULL has `data == nullptr`.
template <typename T>
struct Tile {
  T* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index ld = 1;

  T& operator()(Index row, Index column) const { return data[row + column * ld]; }
  /// An entry of the first column, which is all there is in a vector's tile.
  T& operator[](Index row) const { return data[row]; }
  T& operator*() const { return *data; }
  T* operator->() const { return data; }
  explicit operator bool() const { return data != nullptr; }
  [[nodiscard]] Index size() const { return rows * columns; }

  operator Tile<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, rows, columns, ld};
  }
};

}  // namespace furl
