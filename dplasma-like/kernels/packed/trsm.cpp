// Every case is Y M^T = B for a triangular M, with Y and B transposed if the triangle is on the
// left. The rows of Y are then independent, and so fill the vectors. A band of them is solved for a
// few columns at a time, and all but a small triangle of that is the product's micro-kernel.
#include <algorithm>

#include <furl/derived.hpp>

#include "kernels/packed/bands.hpp"
#include "kernels/packed/routines.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::packed {
namespace {

// M, with reciprocals on its diagonal. Its other triangle is not set.
template <Scalar T>
struct Triangle : Packed<T> {
  Triangle(const Kernels<T>& kernels, Side side, Uplo uplo, Op op, Diag diag, Tile<const T> a)
      : Packed<T>(kernels, a.rows, a.rows) {
    const Op stored = (side == Side::left) == (op == Op::none) ? Op::none : Op::transpose;
    is_lower = (uplo == Uplo::lower) == (stored == Op::none);
    for (Index row = 0; row < a.rows; row += kernels->band_rows) {
      const Index rows = std::min(kernels->band_rows, a.rows - row);
      const Index first = is_lower ? 0 : row;
      const Index columns = is_lower ? row + rows : a.rows - row;
      const Bands<T> band = this->bands.block(row, first, rows, columns);
      pack(kernels, stored, block_of(stored, a, row, first, rows, columns), band);
      if (op == Op::adjoint) conjugate_all(band);
      for (Index i = 0; i < rows; ++i) {
        T& diagonal = band.band(0)(i, row - first + i);
        diagonal = diag == Diag::unit ? T{1} : T{1} / diagonal;
      }
    }
  }

  bool is_lower;
};

// Finishes the columns of `y` from `column` on, given those that they depend on.
template <Scalar T>
void solve_columns(const Kernels<T>& kernels, const Triangle<T>& m, Index column, Tile<T> y,
                   typename Variant<T>::Multiply multiply, Patch<T>& patch) {
  const Index count = std::min(kernels->patch_columns, y.columns - column);
  const Index known = m.is_lower ? 0 : column + count;
  const T* const factors = m.bands.at(column, 0);
  patch.depth = m.is_lower ? column : y.columns - known;
  patch.a = &y(0, known);
  patch.b = factors + known * y.ld;
  patch.c = &y(0, column);
  if (patch.depth > 0) multiply(patch);
  const Index last = column + count - 1;
  if (m.is_lower) return kernels->substitute_forwards(patch.c, count, factors + column * y.ld);
  kernels->substitute_backwards(&y(0, last), count, factors + last * y.ld + count - 1);
}

// `y` has room for the last patch.
template <Scalar T>
void solve_band(const Kernels<T>& kernels, const Triangle<T>& m, Tile<T> y) {
  Patch<T> patch{};
  patch.c_ld = y.ld;
  patch.alpha = -1;
  patch.beta = 1;
  patch.soon = y.data;
  const auto multiply = kernels->product(Factors::band_by_band, y.rows);
  const Index width = kernels->patch_columns;
  const Index patches = parts_of(y.columns, width);
  std::fill(&y(0, y.columns), &y(0, patches * width), T{});
  for (Index step = 0; step < patches; ++step) {
    solve_columns(kernels, m, (m.is_lower ? step : patches - 1 - step) * width, y, multiply, patch);
  }
}

}  // namespace

template <Scalar T>
void trsm(const Kernels<T>& kernels, Side side, Uplo uplo, Op op, Diag diag, ConstTile<T> a,
          Tile<T> b) {
  const auto digit = [](auto value) { return static_cast<Index>(value); };
  const Index form = ((digit(op) * 2 + digit(side)) * 2 + digit(uplo)) * 2 + digit(diag);
  const auto m = derived(a, form, [&] { return Triangle<T>(kernels, side, uplo, op, diag, a); });

  const bool is_left = side == Side::left;
  const Op stored = is_left ? Op::transpose : Op::none;
  const Index all_rows = is_left ? b.columns : b.rows;
  const Index height = kernels->band_rows;
  const Bands<T> room = bands_of_this_thread(kernels, height, a.rows + kernels->patch_columns);
  for (Index row = 0; row < all_rows; row += height) {
    const Bands<T> y = room.block(0, 0, std::min(height, all_rows - row), a.rows);
    const Tile<T> part = block_of(stored, b, row, 0, y.rows, y.columns);
    pack(kernels, stored, part, y);
    solve_band(kernels, *m, y.band(0));
    (is_left ? kernels->transpose : kernels->copy)({y.data, y.rows, y.columns, height}, part);
  }
}

#define FURL_INSTANTIATE(T) \
  template void trsm<T>(const Kernels<T>&, Side, Uplo, Op, Diag, ConstTile<T>, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
