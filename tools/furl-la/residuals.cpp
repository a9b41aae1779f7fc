#include "residuals.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "kernels/blas.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::tool {
namespace {

constexpr Index most_columns = 64;
constexpr Index probe_columns = 4;

template <Scalar T>
using Wide = std::conditional_t<is_real<T>, double, std::complex<double>>;

// As in the BLAS, a complex number counts as the sum of its parts.
template <Scalar W>
double magnitude(W value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

// Unlike std::max, it keeps NaN.
double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

// A few whole columns, of which every rank has a copy.
template <Scalar W>
struct Columns {
  Columns(Index row_count, Index column_count)
      : height(row_count), width(column_count), entries(height * width) {}

  Tile<W> rows(Index first, Index count) { return {entries.data() + first, count, width, height}; }
  W& operator()(Index row, Index column) { return entries[row + column * height]; }

  void sum_over_ranks(Context& context) {
    const std::size_t parts = entries.size() * (is_real<W> ? 1 : 2);
    context.all_reduce(std::span(reinterpret_cast<double*>(entries.data()), parts), Reduction::sum);
  }

  Index height;
  Index width;
  std::vector<W> entries;
};

template <typename W, typename F>
void for_each_entry(Tile<W> tile, F visit) {
  for (Index column = 0; column < tile.columns; ++column) {
    for (Index row = 0; row < tile.rows; ++row) visit(row, column, tile(row, column));
  }
}

// Gets tiles from a source, one at a time, in double precision.
template <Scalar T>
class WideTiles {
 public:
  WideTiles(const TiledMatrix<T>& shape, TileSource<T> source)
      : shape_(&shape), source_(std::move(source)) {}

  Tile<Wide<T>> operator()(Index i, Index j) {
    const Tile<const T> like = shape_->tile(i, j);
    narrow_.resize(like.size());
    source_(i, j, {narrow_.data(), like.rows, like.columns, like.rows});
    wide_.assign(narrow_.begin(), narrow_.end());
    return {wide_.data(), like.rows, like.columns, like.rows};
  }

 private:
  const TiledMatrix<T>* shape_;
  TileSource<T> source_;
  std::vector<T> narrow_;
  std::vector<Wide<T>> wide_;
};

// Calls `visit(first row, first column, tile)` for this rank's tiles of the triangular matrix that
// `source` has in the triangle of `a`, with its diagonal made real and multiplied by `diagonal`.
template <Scalar T, typename F>
void for_each_in_triangle(const Operand<T>& a, const TileSource<T>& source, double diagonal,
                          F visit) {
  WideTiles<T> tiles(a.matrix, source);
  a.matrix.for_each_local([&](Index i, Index j) {
    if (!in_triangle(a.triangle, i, j)) return;
    const Tile<Wide<T>> tile = tiles(i, j);
    if (i == j) {
      for_each_entry(tile, [&](Index row, Index column, Wide<T>& entry) {
        if (row == column) entry = diagonal * std::real(entry);
        if (!in_triangle(a.triangle, row, column)) entry = 0;
      });
    }
    visit(i * a.matrix.mb, j * a.matrix.nb, tile);
  });
}

// y += op(tile) x, for a tile whose corner is at (row, column) of its matrix.
template <Scalar W>
void add_product(Op op, Index row, Index column, Tile<W> tile, Columns<W>& x, Columns<W>& y) {
  const bool plain = op == Op::none;
  blas::gemm(host, op, Op::none, 1, tile,
             plain ? x.rows(column, tile.columns) : x.rows(row, tile.rows), 1,
             plain ? y.rows(row, tile.rows) : y.rows(column, tile.columns));
}

// A Hermitian matrix is S + S^H, where S is its triangle with half of its diagonal.
template <Scalar T>
Columns<Wide<T>> original_times(const Operand<T>& a, Columns<Wide<T>>& x) {
  Columns<Wide<T>> y(x.height, x.width);
  for_each_in_triangle(a, a.original, 0.5, [&](Index row, Index column, Tile<Wide<T>> tile) {
    add_product(Op::none, row, column, tile, x, y);
    add_product(Op::adjoint, row, column, tile, x, y);
  });
  y.sum_over_ranks(a.matrix.context());
  return y;
}

template <Scalar T>
Columns<Wide<T>> factor_times(Op op, const Operand<T>& a, Columns<Wide<T>>& x) {
  Columns<Wide<T>> y(x.height, x.width);
  for_each_in_triangle(a, tiles_of(a.matrix), 1, [&](Index row, Index column, Tile<Wide<T>> tile) {
    add_product(op, row, column, tile, x, y);
  });
  y.sum_over_ranks(a.matrix.context());
  return y;
}

// |A| eps. Scaling each term keeps the sum finite for entries near the largest number.
template <Scalar T>
double rounding_unit(const Operand<T>& a) {
  Columns<double> sums(a.matrix.n, 1);
  const double scale = 0.5 / static_cast<double>(std::max<Index>(a.matrix.n, 1));
  for_each_in_triangle(a, a.original, 0.5, [&](Index row0, Index column0, Tile<Wide<T>> tile) {
    for_each_entry(tile, [&](Index row, Index column, Wide<T> entry) {
      const double term = magnitude(entry * scale);
      sums(row0 + row, 0) += term;
      sums(column0 + column, 0) += term;
    });
  });
  sums.sum_over_ranks(a.matrix.context());
  double largest = 0;
  for (const double sum : sums.entries) largest = worse(largest, sum);
  return largest * (std::numeric_limits<Real<T>>::epsilon() / scale);
}

// `width` columns from `first` on, which lie in one column of tiles.
template <Scalar T>
Columns<Wide<T>> replicate(const TiledMatrix<T>& shape, const TileSource<T>& source, Index first,
                           Index width) {
  Columns<Wide<T>> columns(shape.m, width);
  WideTiles<T> tiles(shape, source);
  for (Index i = 0, j = first / shape.nb; i < shape.mt; ++i) {
    if (!shape.is_local(i, j)) continue;
    const Tile<Wide<T>> tile = tiles(i, j);
    for_each_entry(columns.rows(i * shape.mb, tile.rows),
                   [&](Index row, Index column, auto& entry) {
                     entry = tile(row, first % shape.nb + column);
                   });
  }
  columns.sum_over_ranks(shape.context());
  return columns;
}

template <Scalar T>
double worst_column(const Operand<T>& a, double unit, Columns<Wide<T>>& x, Columns<Wide<T>> b) {
  Columns<Wide<T>> product = original_times(a, x);
  double worst = 0;
  for (Index column = 0; column < x.width; ++column) {
    double error = 0;
    double size = 0;
    for (Index row = 0; row < x.height; ++row) {
      error += magnitude(b(row, column) - product(row, column));
      size += magnitude(x(row, column));
    }
    if (error != 0) worst = worse(worst, error / size / unit);
  }
  return std::abs(worst);  // NaN prints its sign.
}

}  // namespace

template <Scalar T>
double solve_residual(const Operand<T>& a, const Operand<T>& b) {
  const TiledMatrix<T>& solution = b.matrix;
  const double unit = rounding_unit(a);
  double worst = 0;
  for (Index first = 0; first < solution.n;) {
    const Index width =
        std::min({most_columns, solution.nb - first % solution.nb, solution.n - first});
    auto x = replicate(solution, tiles_of(solution), first, width);
    worst = worse(worst, worst_column(a, unit, x, replicate(solution, b.original, first, width)));
    first += width;
  }
  return worst;
}

template <Scalar T>
double cholesky_residual(const Operand<T>& a) {
  Columns<Wide<T>> v(a.matrix.n, probe_columns);
  std::mt19937 same_on_every_rank;
  for (auto& entry : v.entries) entry = same_on_every_rank() % 2 == 0 ? 1 : -1;
  const bool lower = a.triangle == Uplo::lower;
  auto half = factor_times(lower ? Op::adjoint : Op::none, a, v);
  auto whole = factor_times(lower ? Op::none : Op::adjoint, a, half);
  return worst_column(a, rounding_unit(a), v, std::move(whole));
}

#define FURL_INSTANTIATE(T)                                             \
  template double solve_residual(const Operand<T>&, const Operand<T>&); \
  template double cholesky_residual(const Operand<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::tool
