// The view through which a task body sees a flow's data.
#pragma once

#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define FURL_HOST_DEVICE __host__ __device__
#else
/// Marks a function that kernels may call too, in a header that any compiler can read.
#define FURL_HOST_DEVICE
#endif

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

  FURL_HOST_DEVICE T& operator()(Index row, Index column) const { return data[row + column * ld]; }
  /// An entry of the first column, which is all there is in a vector's tile.
  FURL_HOST_DEVICE T& operator[](Index row) const { return data[row]; }
  FURL_HOST_DEVICE T& operator*() const { return *data; }
  FURL_HOST_DEVICE T* operator->() const { return data; }
  FURL_HOST_DEVICE explicit operator bool() const { return data != nullptr; }
  [[nodiscard]] FURL_HOST_DEVICE Index size() const { return rows * columns; }

  // A template, or nvcc warns that a Tile<const T> converts to itself.
  template <typename U>
    requires(std::is_same_v<U, const T> && !std::is_const_v<T>)
  FURL_HOST_DEVICE operator Tile<U>() const {
    return {data, rows, columns, ld};
  }
};

}  // namespace furl
