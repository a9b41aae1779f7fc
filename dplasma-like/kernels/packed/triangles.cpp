// Every solve is Y M^T = B for a triangular M, with Y and B transposed if the triangle is on the
// left. The rows of Y are then independent, and so fill the vectors. A band of them is solved for a
// few columns at a time, and all but a small corner of that is the product's micro-kernel.
// Cholesky's factor is found in the same way, as the M of its own bands.
#include <algorithm>
#include <cmath>
#include <vector>

#include <furl/derived.hpp>

#include "kernels/packed/bands.hpp"
#include "kernels/packed/routines.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::packed {
namespace {

// A triangle of op(a). Its bands have room for whole patches, and are set only as far as it goes.
template <Scalar T>
struct Triangle : Packed<T> {
  Triangle(const Kernels<T>& kernels, Uplo uplo, Op op, Tile<const T> a)
      : Packed<T>(kernels, a.rows, rounded_up(a.rows, kernels->patch_columns)),
        is_lower((uplo == Uplo::lower) == (op == Op::none)) {
    for (Index row = 0; row < a.rows; row += kernels->band_rows) {
      const Index rows = std::min(kernels->band_rows, a.rows - row);
      const Index first = is_lower ? 0 : row;
      const Index columns = is_lower ? row + rows : a.rows - row;
      pack(kernels, op, block_of(op, a, row, first, rows, columns),
           this->bands.block(row, first, rows, columns));
    }
    if (a.rows > 0)
      pad(this->bands.band((a.rows - 1) / kernels->band_rows * kernels->band_rows), a.rows);
  }

  static void pad(Tile<T> band, Index from) {
    std::fill(&band(0, from), &band(0, band.columns), T{});
  }

  // Calls `visit` with each entry of the diagonal.
  void for_diagonal(const auto& visit) const {
    const Bands<T>& all = this->bands;
    for (Index row = 0; row < all.rows; row += all.band_rows) {
      const Tile<T> band = all.band(row);
      for (Index i = 0; i < std::min(all.band_rows, all.rows - row); ++i) visit(band(i, row + i));
    }
  }

  bool is_lower;
};

// Takes a band's columns through the steps of a solve, a patch at a time.
template <Scalar T>
class BandSolver {
 public:
  /// `y` has room for the last patch.
  BandSolver(const Kernels<T>& kernels, const Triangle<T>& m, bool conjugates, Tile<T> y)
      : variant_(*kernels.variant),
        m_(m),
        y_(y),
        multiply_(kernels->product(Factors::band_by_band, y.rows)) {
    patch_.conjugates_b = conjugates;
    patch_.alpha = -1;
    patch_.beta = 1;
    patch_.c_ld = y.ld;
    patch_.next_a = patch_.next_b = {reinterpret_cast<const char*>(y.data), 0};
  }

  /// Subtracts what the finished columns contribute to the patch that begins at `column`.
  /// Meanwhile it fetches the same columns of `wanted`.
  void update(Index column, Tile<const T> wanted) {
    const Index known = m_.is_lower ? 0 : column + count(column);
    patch_.depth = m_.is_lower ? column : y_.columns - known;
    patch_.a = &y_(0, known);
    patch_.b = m_.bands.at(column, known);
    patch_.c = &y_(0, column);
    patch_.wanted = &wanted(0, column);
    patch_.wanted_ld = wanted.ld;
    if (patch_.depth > 0) multiply_(patch_);
  }

  /// Finishes that patch, given its corner of M, laid out as a band, with reciprocals on its
  /// diagonal.
  void substitute(Index column, const T* corner) const {
    const Index columns = count(column);
    if (m_.is_lower) return variant_.substitute_forwards(&y_(0, column), columns, corner);
    variant_.substitute_backwards(&y_(0, column + columns - 1), columns,
                                  corner + (columns - 1) * (y_.ld + 1));
  }

  [[nodiscard]] Index count(Index column) const {
    return std::min(variant_.patch_columns, y_.columns - column);
  }

 private:
  const Variant<T>& variant_;
  const Triangle<T>& m_;
  Tile<T> y_;
  typename Variant<T>::Multiply multiply_;
  Patch<T> patch_{};
};

template <Scalar T>
Triangle<T> ready_to_solve(const Kernels<T>& kernels, Side side, Uplo uplo, Op op, Diag diag,
                           Tile<const T> a) {
  const Op stored = (side == Side::left) == (op == Op::none) ? Op::none : Op::transpose;
  Triangle<T> m(kernels, uplo, stored, a);
  m.for_diagonal([&](T& entry) { entry = diag == Diag::unit ? T{1} : T{1} / entry; });
  return m;
}

template <Scalar T>
void solve_band(const Kernels<T>& kernels, const Triangle<T>& m, Tile<T> y, Tile<const T> next) {
  const Index width = kernels->patch_columns;
  const Index patches = parts_of(y.columns, width);
  Triangle<T>::pad({y.data, y.rows, patches * width, y.ld}, y.columns);
  BandSolver<T> solver(kernels, m, false, y);
  for (Index step = 0; step < patches; ++step) {
    const Index column = (m.is_lower ? step : patches - 1 - step) * width;
    solver.update(column, next);
    solver.substitute(column, m.bands.at(column, column));
  }
}

// Factors a small block of `from`, and leaves the conjugate of its factor in `to`, with reciprocals
// on the diagonal and that itself in `roots`. False if a pivot is not a positive, normal number.
template <Scalar T>
bool factor_corner(Tile<const T> from, Tile<T> to, Real<T>* roots) {
  for (Index j = 0; j < to.columns; ++j) {
    Real<T> pivot = std::real(from(j, j));
    for (Index p = 0; p < j; ++p) pivot -= std::norm(to(j, p));
    if (!(pivot > 0 && std::isnormal(pivot))) return false;
    roots[j] = std::sqrt(pivot);
    const Real<T> reciprocal = 1 / roots[j];
    to(j, j) = reciprocal;
    for (Index i = j + 1; i < to.columns; ++i) {
      T entry = conjugate(from(i, j));
      for (Index p = 0; p < j; ++p) entry -= to(i, p) * conjugate(to(j, p));
      to(i, j) = entry * reciprocal;
    }
  }
  return true;
}

// `corners` is a band with a corner for each patch of the diagonal.
template <Scalar T>
bool factor_band(const Kernels<T>& kernels, const Triangle<T>& l, Index row, Tile<T> corners) {
  const Index end = std::min(row + kernels->band_rows, l.bands.rows);
  const Tile<T> y = block(l.bands.band(row), 0, 0, kernels->band_rows, end);
  // Whatever the other triangle held would go through the same steps, perhaps slowly.
  for (Index j = row; j < end; ++j) std::fill_n(&y(0, j), j - row, T{});
  BandSolver<T> solver(kernels, l, true, y);
  std::vector<Real<T>> roots(kernels->patch_columns);
  for (Index column = 0; column < end; column += kernels->patch_columns) {
    const Index count = solver.count(column);
    const Tile<T> corner = block(corners, 0, column, count, count);
    solver.update(column, y);
    if (column >= row &&
        !factor_corner<T>(block(y, column - row, column, count, count), corner, roots.data())) {
      return false;
    }
    solver.substitute(column, corner.data);
    for (Index j = 0; column >= row && j < count; ++j) {
      y(column - row + j, column + j) = roots[j];
    }
  }
  return true;
}

template <Scalar T>
void write_factor(const Kernels<T>& kernels, const Triangle<T>& l, Uplo uplo, Tile<T> a) {
  const Op op = uplo == Uplo::lower ? Op::none : Op::adjoint;
  for (Index row = 0; row < a.rows; row += kernels->band_rows) {
    const Index rows = std::min(kernels->band_rows, a.rows - row);
    blas::geadd<T>(host, uplo == Uplo::lower ? Part::lower : Part::upper, op, 1,
                   block(l.bands.band(row), 0, row, rows, rows), 0, block(a, row, row, rows, rows));
    unpack(kernels, op, l.bands.block(row, 0, rows, row), block_of(op, a, row, 0, rows, row));
  }
}

}  // namespace

template <Scalar T>
void trsm(const Kernels<T>& kernels, Side side, Uplo uplo, Op op, Diag diag, ConstTile<T> a,
          Tile<T> b) {
  const auto digit = [](auto value) { return static_cast<Index>(value); };
  const Index form = ((digit(op) * 2 + digit(side)) * 2 + digit(uplo)) * 2 + digit(diag);
  const auto m = derived(a, form, [&] { return ready_to_solve(kernels, side, uplo, op, diag, a); });

  // With an adjoint, the whole equation is conjugated in place of M.
  const bool is_left = side == Side::left;
  const Op stored = is_left ? Op::transpose : Op::none;
  const Index all_rows = is_left ? b.columns : b.rows;
  const Index columns = rounded_up(a.rows, kernels->patch_columns);
  const Index height = kernels->band_rows;
  const Bands<T> room = bands_of_this_thread(kernels, height, columns);
  for (Index row = 0; row < all_rows; row += height) {
    const Bands<T> y = room.block(0, 0, std::min(height, all_rows - row), a.rows);
    const Tile<T> part = block_of(stored, b, row, 0, y.rows, y.columns);
    // On the left, the next band's entries are in one piece, or nearly so.
    const Tile<T> next = row + height >= all_rows ? y.band(0)
                         : is_left ? Tile<T>{&b(0, row + height), height, a.rows, height}
                                   : block(b, row + height, 0, height, a.rows);
    pack(kernels, stored, part, y);
    if (op == Op::adjoint) conjugate_all(y);
    solve_band<T>(kernels, *m, y.band(0), next);
    if (op == Op::adjoint) conjugate_all(y);
    unpack(kernels, stored, y, part);
  }
}

template <Scalar T>
bool try_potrf(const Kernels<T>& kernels, Uplo uplo, Tile<T> a) {
  const Triangle<T> l(kernels, uplo, uplo == Uplo::lower ? Op::none : Op::adjoint, a);
  const Tile<T> corners = bands_of_this_thread(kernels, 1, a.rows).band(0);
  for (Index row = 0; row < a.rows; row += kernels->band_rows) {
    if (!factor_band(kernels, l, row, corners)) return false;
  }
  write_factor(kernels, l, uplo, a);
  return true;
}

#define FURL_INSTANTIATE(T)                                                              \
  template void trsm<T>(const Kernels<T>&, Side, Uplo, Op, Diag, ConstTile<T>, Tile<T>); \
  template bool try_potrf(const Kernels<T>&, Uplo, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
