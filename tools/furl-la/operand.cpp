#include "operand.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "fill.jdf.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::tool {
namespace {

// The output function of SplitMix64.
std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// Both parts are uniform in [-1/2, 1/2).
template <Scalar T>
T random_entry(std::uint64_t stream, std::uint64_t position) {
  const std::uint64_t bits = scramble(stream + position * 0x9e3779b97f4a7c15);
  return from_parts<T>(static_cast<std::int32_t>(bits >> 32) * 0x1p-32,
                       static_cast<std::int32_t>(bits) * 0x1p-32);
}

template <Scalar T, typename F>
TileSource<T> by_entry(const TiledMatrix<T>& matrix, F value) {
  return [value, mb = matrix.mb, nb = matrix.nb](Index i, Index j, Tile<T> tile) {
    for (Index column = 0; column < tile.columns; ++column) {
      for (Index row = 0; row < tile.rows; ++row) {
        tile(row, column) = value(i * mb + row, j * nb + column);
      }
    }
  };
}

template <Scalar T>
void fill(TiledMatrix<T>& matrix, std::optional<Uplo> triangle, const TileSource<T>& source) {
  const TileSource<T> within = [&](Index i, Index j, Tile<T> tile) {
    if (in_triangle(triangle, i, j)) source(i, j, tile);
  };
  matrix.context().run(FillGraph<T>(matrix, within));
}

}  // namespace

template <Scalar T>
TileSource<T> tiles_of(const TiledMatrix<T>& matrix) {
  return [&matrix](Index i, Index j, Tile<T> tile) {
    const Tile<const T> from = matrix.tile(i, j);
    for (Index column = 0; column < tile.columns; ++column) {
      std::copy_n(&from(0, column), tile.rows, &tile(0, column));
    }
  };
}

template <Scalar T>
void Operand<T>::restore() {
  fill(matrix, triangle, original);
}

template <Scalar T>
void Operand<T>::remember() {
  const auto copy = std::make_shared<TiledMatrix<T>>(matrix.context(), matrix.spec());
  fill(*copy, triangle, tiles_of(matrix));
  original = [copy](Index i, Index j, Tile<T> tile) { tiles_of (*copy)(i, j, tile); };
}

// By Wigner's law the eigenvalues of the random part stay near or within 0.82 sqrt(n), far from
// the shift. The usual shift, n, would let a check in single precision pass with that part ignored.
template <Scalar T>
Operand<T> random_positive_definite(Context& context, const MatrixSpec& spec, Uplo uplo,
                                    std::uint64_t seed) {
  const Index n = spec.rows;
  const T shift = from_parts<T>(2 * std::sqrt(static_cast<double>(n)) + 2, 0);
  Operand<T> a{TiledMatrix<T>(context, spec), uplo, {}};
  a.original = by_entry(a.matrix, [n, shift, stream = scramble(seed)](Index row, Index column) {
    if (row > column) return random_entry<T>(stream, row + column * n);
    const T mirrored = random_entry<T>(stream, column + row * n);
    return row == column ? shift + std::real(mirrored) : conjugate(mirrored);
  });
  a.restore();
  return a;
}

template <Scalar T>
Operand<T> ones(Context& context, const MatrixSpec& spec) {
  Operand<T> b{TiledMatrix<T>(context, spec), std::nullopt, {}};
  b.original = by_entry(b.matrix, [](Index /*row*/, Index /*column*/) { return T{1}; });
  b.restore();
  return b;
}

#define FURL_INSTANTIATE(T)                                                                       \
  template struct Operand<T>;                                                                     \
  template TileSource<T> tiles_of(const TiledMatrix<T>&);                                         \
  template Operand<T> random_positive_definite(Context&, const MatrixSpec&, Uplo, std::uint64_t); \
  template Operand<T> ones(Context&, const MatrixSpec&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::tool
