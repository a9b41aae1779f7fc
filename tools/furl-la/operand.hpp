// A matrix that a routine overwrites, together with a way to get its first value again.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <furl/la/types.hpp>
#include <furl/scalar.hpp>
#include <furl/tiled_matrix.hpp>

namespace furl::la::tool {

/// Writes this rank's tile (i, j) of some matrix. Any thread may call it.
template <typename T>
using TileSource = std::function<void(Index i, Index j, Tile<T> tile)>;

/// It borrows `matrix`.
template <Scalar T>
TileSource<T> tiles_of(const TiledMatrix<T>& matrix);

/// Of tiles or of entries, with the diagonal. No triangle means the whole matrix.
inline bool in_triangle(std::optional<Uplo> triangle, Index i, Index j) {
  return !triangle || (*triangle == Uplo::lower ? i >= j : i <= j);
}

template <Scalar T>
struct Operand {
  TiledMatrix<T> matrix;
  /// Set for a Hermitian matrix. Tiles outside it are never touched, and so cost no memory.
  std::optional<Uplo> triangle;
  TileSource<T> original;

  /// Makes `matrix` the original, on all workers. Collective.
  void restore();
  /// Makes the original a copy of `matrix`, which doubles its memory. Collective.
  void remember();
};

/// A Hermitian positive definite matrix that depends only on its order and `seed`. Collective.
template <Scalar T>
Operand<T> random_positive_definite(Context& context, const MatrixSpec& spec, Uplo uplo,
                                    std::uint64_t seed);

/// Collective.
template <Scalar T>
Operand<T> ones(Context& context, const MatrixSpec& spec);

}  // namespace furl::la::tool
