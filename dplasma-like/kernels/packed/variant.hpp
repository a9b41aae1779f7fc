// One set of Furl's own micro-kernels, for one instruction set and one choice of their parameters.
//
// They work on bands: a few rows of a matrix, stored one column after the other without gaps. The
// first factor of a product is read from its bands, and the second either from those of its
// transpose or from where it is. So one packed copy of a tile serves on both sides.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include <furl/scalar.hpp>
#include <furl/tile.hpp>

namespace furl::la::packed {

/// How a micro-kernel finds its two factors.
enum class Factors { band_by_band, band_by_tile, tile_by_tile };

/// What later patches will read. It is fetched into L2, a step for each `fetch_period` of the
/// depth.
struct Fetch {
  const char* from;
  Index step_bytes;
};

/// c = alpha a b + beta c, for as much of `c` as the registers hold. With a `beta` of 0, `c` is not
/// read.
template <Scalar T>
struct Patch {
  Index depth;
  const T* a;
  Index a_ld;  ///< Of a tile.
  const T* b;
  Index b_ld;       ///< Likewise.
  Index b_columns;  ///< No more than these are read, with Factors::tile_by_tile.
  bool conjugates_b;
  T alpha;
  T beta;
  T* c;
  Index c_ld;
  const T* wanted;  ///< A block as large as `c`, which is fetched in passing. Usually it is `c`.
  Index wanted_ld;
  Fetch next_a;
  Fetch next_b;
};

inline constexpr Index fetch_period = 4;

/// In entries.
struct Steps {
  Index band;
  Index column;
};

template <Scalar T>
struct Variant {
  std::string name;
  Index lanes;  ///< Entries in a vector.
  Index band_rows;
  Index patch_columns;  ///< It divides `band_rows`.

  using Multiply = void (*)(const Patch<T>&);
  using ByHeight = std::array<Multiply, 4>;
  std::array<ByHeight, 3> multiply;

  /// Solves for `count` columns of a band, at most those of a patch. `factors` is the corner of a
  /// lower triangle in another band, with reciprocals on its diagonal.
  void (*substitute_forwards)(T* columns, Index count, const T* factors);
  /// The same from the last column, and the last corner of an upper triangle.
  void (*substitute_backwards)(T* columns, Index count, const T* factors);

  using Move = void (*)(const Tile<const T>& from, const Tile<T>& to);
  Move copy;
  Move add;
  Move transpose;
  /// Between whole bands and a tile, in either direction.
  void (*copy_bands)(const T* from, Steps, T* to, Steps, Index bands, Index columns);

  /// Those of kernels/slim.hpp, for at least a vector of rows.
  void (*dots)(const Tile<const T>& a, const T* x, T* results);
  void (*add_combination)(const Tile<const T>& a, const T* x, T* y);
  void (*add_multiples)(const T* x, const T* factors, const Tile<T>& a);

  /// For a patch of that many rows, which it rounds up to whole vectors.
  [[nodiscard]] Multiply product(Factors factors, Index rows) const {
    return multiply[static_cast<int>(factors)][(rows - 1) / lanes];
  }
};

/// Those that this processor can run, the likeliest to be fastest first. There may be none.
template <Scalar T>
std::span<const Variant<T>> variants();

template <Scalar T>
std::vector<Variant<T>> avx2_variants();
template <Scalar T>
std::vector<Variant<T>> avx512_variants();

}  // namespace furl::la::packed
