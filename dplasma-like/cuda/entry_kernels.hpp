// The library's own device kernels that work on all of a tile, for furl::launch.
#pragma once

#include <type_traits>

#include <furl/tile.hpp>

namespace furl::la::cuda {

/// Laid out as std::complex, which device code cannot use, and aligned as CUDA's complex types.
template <typename R>
struct alignas(2 * sizeof(R)) Complex {
  R real;
  R imag;

  FURL_HOST_DEVICE bool operator==(Complex other) const {
    return real == other.real && imag == other.imag;
  }
  FURL_HOST_DEVICE Complex operator+(Complex other) const {
    return {real + other.real, imag + other.imag};
  }
  /// A real factor scales each part alone, or a complex infinity would become NaN.
  FURL_HOST_DEVICE Complex operator*(Complex other) const {
    if (imag == 0) return {real * other.real, real * other.imag};
    return {real * other.real - imag * other.imag, real * other.imag + imag * other.real};
  }
};

/// The entries that a kernel changes: the diagonal, and these. Each entry of the tile has an index.
struct Sides {
  bool below;
  bool above;

  [[nodiscard]] FURL_HOST_DEVICE bool hold(Index i, Index j) const {
    return i == j || (i > j ? below : above);
  }
};

template <typename E>
struct AddEntries {
  Sides sides;
  bool transposes;
  bool conjugates;
  E alpha;
  Tile<const E> a;
  E beta;
  Tile<E> b;

  FURL_HOST_DEVICE void operator()(Index index) const {
    const Index i = index % b.rows;
    const Index j = index / b.rows;
    if (!sides.hold(i, j)) return;
    const E added = alpha == E{} ? E{} : alpha * entry(i, j);
    b(i, j) = beta == E{} ? added : added + beta * b(i, j);
  }

  [[nodiscard]] FURL_HOST_DEVICE E entry(Index i, Index j) const {
    const E value = transposes ? a(j, i) : a(i, j);
    if constexpr (!std::is_floating_point_v<E>) {
      if (conjugates) return {value.real, -value.imag};
    }
    return value;
  }
};

template <typename E>
struct SetEntries {
  Sides sides;
  E off_diagonal;
  E diagonal;
  Tile<E> a;

  FURL_HOST_DEVICE void operator()(Index index) const {
    const Index i = index % a.rows;
    const Index j = index / a.rows;
    if (sides.hold(i, j)) a(i, j) = i == j ? diagonal : off_diagonal;
  }
};

}  // namespace furl::la::cuda
