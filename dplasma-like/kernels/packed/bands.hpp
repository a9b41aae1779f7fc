// Matrices in the form that the micro-kernels read: see variant.hpp.
#pragma once

#include <algorithm>
#include <memory>

#include "kernels/blas.hpp"
#include "kernels/packed/choice.hpp"
#include "kernels/packed/space.hpp"

namespace furl::la::packed {

inline Index parts_of(Index size, Index part) { return (size + part - 1) / part; }
inline Index rounded_up(Index size, Index unit) { return parts_of(size, unit) * unit; }

/// The size of the fewest equal parts that are at most `most`, as a multiple of `unit`.
inline Index even_part(Index size, Index most, Index unit) {
  if (size <= most) return std::max(rounded_up(size, unit), unit);
  const Index units = parts_of(size, unit);
  return parts_of(units, parts_of(units, std::max<Index>(most / unit, 1))) * unit;
}

/// A view of bands. The last is filled up with zeros.
template <typename T>
struct Bands {
  T* data;
  Index rows;
  Index columns;
  Index band_rows;
  Index band_step = band_rows * columns;

  [[nodiscard]] T* at(Index row, Index column) const {
    return data + row / band_rows * band_step + column * band_rows + row % band_rows;
  }
  /// `row` is the first of a band.
  [[nodiscard]] Bands block(Index row, Index column, Index height, Index width) const {
    return {at(row, column), height, width, band_rows, band_step};
  }
  /// The one that begins at `row`, with its zeros.
  [[nodiscard]] Tile<T> band(Index row) const {
    return {at(row, 0), band_rows, columns, band_rows};
  }
  [[nodiscard]] Bands<const T> read_only() const {
    return {data, rows, columns, band_rows, band_step};
  }
};

/// Bands that own their memory, which is uninitialised.
template <Scalar T>
struct Packed {
  Packed(const Kernels<T>& kernels, Index rows, Index columns)
      : space(take_space(rounded_up(rows, kernels->band_rows) * columns * sizeof(T))),
        bands{reinterpret_cast<T*>(space.get()), rows, columns, kernels->band_rows} {}

  Space space;
  Bands<T> bands;
};

/// The calling thread's own, which stay in its caches. They last until its next call.
template <Scalar T>
Bands<T> bands_of_this_thread(const Kernels<T>& kernels, Index rows, Index columns);

/// The part of `a` that is that block of op(a).
template <typename T>
Tile<T> block_of(Op op, Tile<T> a, Index row, Index column, Index rows, Index columns) {
  return op == Op::none ? block(a, row, column, rows, columns)
                        : block(a, column, row, columns, rows);
}

/// to = op(a).
template <Scalar T>
void pack(const Kernels<T>& kernels, Op op, ConstTile<T> a, Bands<T> to);

/// The reverse, which may spoil `from`.
template <Scalar T>
void unpack(const Kernels<T>& kernels, Op op, Bands<T> from, Tile<T> a);

template <Scalar T>
void conjugate_all(Bands<T> bands);

/// op(a), made once for all the tasks that read the tile `a`.
template <Scalar T>
std::shared_ptr<const Packed<T>> shared_bands(const Kernels<T>& kernels, Op op, ConstTile<T> a);

}  // namespace furl::la::packed
