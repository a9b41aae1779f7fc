#include "kernels/lu.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "kernels/lapacke.hpp"
#include "kernels/scalars.hpp"
#include "kernels/slim.hpp"

namespace furl::la::lu {
namespace {

using vendor::narrow;

// What the BLAS's iamax compares.
template <Scalar T>
Real<T> magnitude(T value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

// Libraries differ on NaN. The reference takes one only at the top, since none compares as larger.
template <Scalar T>
Index find_pivot(std::span<const T> column) {
  const auto iamax =
      vendor::for_precision<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax);
  const std::size_t found = iamax(narrow(std::ssize(column)), column.data(), 1);
  if (found < column.size() && magnitude(column[found]) > 0 && !is_nan(column[0])) {
    return static_cast<Index>(found);
  }
  return std::ranges::max_element(column, {}, magnitude<T>) - column.begin();
}

template <Scalar T>
void scale_column(std::span<T> column) {
  const T diagonal = column[0];
  const std::span<T> below = column.subspan(1);
  if (diagonal == T{} || below.empty()) return;
  // Only in this range is the reciprocal sure to be finite and to have all its digits.
  constexpr Real<T> smallest = std::numeric_limits<Real<T>>::min();
  if (std::abs(diagonal) >= smallest && std::abs(diagonal) <= 1 / smallest) {
    const T reciprocal = T{1} / diagonal;
    FURL_CBLAS(T, scal)(narrow(std::ssize(below)), scalar(reciprocal), below.data(), 1);
  } else {
    for (T& entry : below) entry /= diagonal;
  }
}

template <typename T>
Tile<T> columns_of(Tile<T> tile, Index first, Index end) {
  return block(tile, 0, first, tile.rows, end - first);
}

template <typename T>
Tile<T> rows_of(Tile<T> tile, Index first, Index end) {
  return block(tile, first, 0, end - first, tile.columns);
}

constexpr Index widest_strip = 16;

// A column at a time, each of which gets all its updates in one pass.
template <Scalar T>
void factor_columns(Index first, Tile<T> strip, Index* pivots) {
  const Tile<T> a = rows_of(strip, first, strip.rows);
  std::array<T, widest_strip> negated;
  for (Index j = 0; j < a.columns; ++j) {
    const Index above = std::min(j, a.rows);
    for (Index p = 0; p < above; ++p) {
      negated[p] = -a(p, j);
      for (Index i = p + 1; i < above; ++i) a(i, j) += a(i, p) * negated[p];
    }
    if (j >= a.rows) continue;
    const std::span<T> column(&a(j, j), a.rows - j);
    if (j > 0) slim::add_combination<T>(block(a, j, 0, a.rows - j, j), negated.data(), &a(j, j));
    if (pivots != nullptr) {
      pivots[first + j] = first + j + find_pivot<T>(column);
      exchange_rows(strip, pivots, first + j, first + j + 1);
    }
    scale_column(column);
  }
}

}  // namespace

template <Scalar T>
void exchange_rows(Tile<T> columns, const Index* pivots, Index first, Index end) {
  if (pivots == nullptr) return;
  for (Index j = 0; j < columns.columns; ++j) {
    for (Index i = first; i < end; ++i) std::swap(columns(i, j), columns(pivots[i], j));
  }
}

template <Scalar T>
void update_strip(Index first, ConstTile<T> strip, const Index* pivots, Tile<T> columns) {
  const Index end = std::min(first + strip.columns, strip.rows);
  if (first >= end) return;
  exchange_rows(columns, pivots, first, end);
  const Tile<T> u = rows_of(columns, first, end);
  if (u.rows > 1) solve_row(host, rows_of(strip, first, end), u);
  if (end == strip.rows) return;
  update(host, rows_of(strip, end, strip.rows), u, rows_of(columns, end, strip.rows));
}

// By halves, so that most of the work is in matrix products (Toledo, 1997).
template <Scalar T>
void factor_strip(Index first, Tile<T> strip, Index* pivots) {
  if (first >= strip.rows) return;
  constexpr Index cached_bytes = 256 << 10;
  const bool is_cached = strip.size() * Index{sizeof(T)} <= cached_bytes;
  if (strip.columns <= (is_cached ? widest_strip : widest_strip / 2)) {
    return factor_columns(first, strip, pivots);
  }
  // The kernels are fastest on multiples of 8.
  const Index half = std::max<Index>(strip.columns / 16, 1) * 8;
  const Tile<T> left = columns_of(strip, 0, half);
  const Tile<T> right = columns_of(strip, half, strip.columns);
  factor_strip(first, left, pivots);
  update_strip(first, left, pivots, right);
  factor_strip(first + half, right, pivots);
  exchange_rows(left, pivots, first + half, std::min(first + strip.columns, strip.rows));
}

template <Scalar T>
void factor(Tile<T> panel, Index* pivots) {
  factor_strip(0, panel, pivots);
}

// A row that leaves the top tile waits there, in the place of the row that it first displaced.
void plan_swaps(const Index* pivots, Index tile_rows, Tile<RowPair> swaps) {
  std::vector<RowPair> leaving;
  std::vector<int> waiting_place(*std::max_element(pivots, pivots + swaps.rows) + 1, -1);
  RowPair* next = swaps.data;
  for (int row = 0; row < swaps.rows; ++row) {
    const int pivot = narrow(pivots[row]);
    if (pivot < tile_rows) {
      *next++ = {row, pivot};
    } else if (waiting_place[pivot] >= 0) {
      *next++ = {row, waiting_place[pivot]};
    } else {
      waiting_place[pivot] = row;
      leaving.push_back({row, pivot});
    }
  }
  std::ranges::sort(leaving, {}, &RowPair::in_panel);
  std::ranges::copy(leaving, next);
}

template <Scalar T>
void swap_lines(Tile<const RowPair> swaps, Index first_row, Tile<T> top, Tile<T> tile,
                bool is_transposed) {
  const Index end_row = first_row + (is_transposed ? tile.columns : tile.rows);
  const std::span ours(swaps.data + swaps_above(swaps, first_row),
                       swaps.data + swaps_above(swaps, end_row));
  if (is_transposed) {
    for (const auto [in_top, in_panel] : ours) {
      T* const column = &top(0, in_top);
      if (in_top != in_panel)
        std::swap_ranges(column, column + top.rows, &tile(0, in_panel - first_row));
    }
    return;
  }
  // Nearly every entry is on a cache line of its own, in an order that no prefetcher sees.
  constexpr Index columns_ahead = 4;
  for (Index j = 0; j < tile.columns; ++j) {
    const Index soon = std::min(j + columns_ahead, tile.columns - 1);
    for (const auto [in_top, in_panel] : ours) {
      __builtin_prefetch(&tile(in_panel - first_row, soon), 1);
      __builtin_prefetch(&top(in_top, soon), 1);
      std::swap(top(in_top, j), tile(in_panel - first_row, j));
    }
  }
}

#define FURL_INSTANTIATE(T)                                                  \
  template void factor(Tile<T>, Index*);                                     \
  template void factor_strip(Index, Tile<T>, Index*);                        \
  template void update_strip<T>(Index, ConstTile<T>, const Index*, Tile<T>); \
  template void exchange_rows(Tile<T>, const Index*, Index, Index);          \
  template void swap_lines(Tile<const RowPair>, Index, Tile<T>, Tile<T>, bool);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::lu
