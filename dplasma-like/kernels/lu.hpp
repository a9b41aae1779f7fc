// The steps of the LU factorisation, on tiles and panels. Pivots count from 0, and from the top of
// their panel. The steps that take `where` run on the `host` or on a CudaStream.
#pragma once

#include "kernels/blas.hpp"
#include "kernels/cuda_blas.hpp"
#include "kernels/row_pair.hpp"

namespace furl::la::lu {

/// Of a panel that several cores share. A narrower strip would wait for memory in its updates, and
/// a wider one would leave more of the panel to a single core.
inline constexpr Index strip_columns = 32;

/// Factors a panel of any shape as the reference LAPACK does, or without pivoting if `pivots` is
/// null. A zero pivot stays on the diagonal.
template <Scalar T>
void factor(Tile<T> panel, Index* pivots);

/// On a GPU it always pivots, and `pivots` is on the device.
template <Scalar T>
void factor(CudaStream& where, Tile<T> panel, Index* pivots) {
  cuda_kernels<T>().factor_panel(where, panel, pivots);
}

/// The same for the columns of a panel from `first` on, whose rows above that are finished.
template <Scalar T>
void factor_strip(Index first, Tile<T> strip, Index* pivots);

/// Applies such a strip to columns to its right.
template <Scalar T>
void update_strip(Index first, ConstTile<T> strip, const Index* pivots, Tile<T> columns);

/// Exchanges the rows from `first` up to `end` with their pivots.
template <Scalar T>
void exchange_rows(Tile<T> columns, const Index* pivots, Index first, Index end);

/// The position, from 1, or 0.
template <Scalar T>
Index first_zero_pivot(Tile<const T> panel) {
  for (Index i = 0; i < panel.rows && i < panel.columns; ++i) {
    if (panel(i, i) == T{}) return i + 1;
  }
  return 0;
}

/// Turns a step's pivots into as many swaps with the same effect: first those within the top tile,
/// of `tile_rows` rows, and then those between it and a lower row, in the order of that row. The
/// latter share no row, so the tiles can be visited once each, in any order.
void plan_swaps(const Index* pivots, Index tile_rows, Tile<RowPair> swaps);

/// Makes those of a plan's swaps that concern `tile`, which begins at that row of the panel and may
/// be `top` itself. With `is_transposed` the tiles' columns stand for rows.
template <Scalar T>
void swap_lines(Tile<const RowPair> swaps, Index first_row, Tile<T> top, Tile<T> tile,
                bool is_transposed);

template <Scalar T>
void swap_rows(Host /*where*/, Tile<const RowPair> swaps, Index first_row, Tile<T> top,
               Tile<T> tile) {
  swap_lines(swaps, first_row, top, tile, false);
}

template <Scalar T>
void swap_rows(CudaStream& where, Tile<const RowPair> swaps, Index first_row, Tile<T> top,
               Tile<T> tile) {
  cuda_kernels<T>().swap_lines(where, swaps, first_row, top, tile, false);
}

/// For a plan that is on the host.
template <Scalar T>
void swap_lines(CudaStream& where, Tile<const RowPair> swaps, Index first_row, Tile<T> top,
                Tile<T> tile, bool is_transposed) {
  const auto bytes = std::as_bytes(std::span(swaps.data, swaps.data + swaps.rows));
  swaps.data = static_cast<const RowPair*>(cuda_kernels<T>().upload(where, bytes));
  cuda_kernels<T>().swap_lines(where, swaps, first_row, top, tile, is_transposed);
}

/// u = L^-1 u, with the L of a factored diagonal tile.
template <Scalar T>
void solve_row(auto& where, ConstTile<T> diagonal, Tile<T> u) {
  blas::trsm(where, Side::left, Uplo::lower, Op::none, Diag::unit, 1,
             block(diagonal, 0, 0, u.rows, u.rows), u);
}

/// l = l U^-1, with its U.
template <Scalar T>
void solve_column(auto& where, ConstTile<T> diagonal, Tile<T> l) {
  blas::trsm(where, Side::right, Uplo::upper, Op::none, Diag::non_unit, 1,
             block(diagonal, 0, 0, l.columns, l.columns), l);
}

/// c -= l u.
template <Scalar T>
void update(auto& where, ConstTile<T> l, ConstTile<T> u, Tile<T> c) {
  blas::gemm(where, Op::none, Op::none, -1, l, u, 1, c);
}

}  // namespace furl::la::lu
