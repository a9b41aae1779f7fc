#include "algorithms/cholesky/split_steps.hpp"

#include "algorithms/cholesky/lower_view.hpp"
#include "kernels/scalars.hpp"
#include "split_solve.jdf.hpp"
#include "split_update.jdf.hpp"

namespace furl::la::split {
namespace {

// The side of the sub-tiles of `result`. Each BLAS call packs its operands anew, at a cost per flop
// that halves when the side doubles. So it doubles while that leaves every worker a few sub-tiles.
template <Scalar T>
Index side_for(const Nested& nested, int workers, Tile<T> result) {
  constexpr Index per_worker = 8;
  const auto whole_sub_tiles = [&](Index side) {
    return (result.rows / side) * (result.columns / side);
  };
  Index side = nested.inner_tile();
  while (whole_sub_tiles(2 * side) >= per_worker * workers) side *= 2;
  return side;
}

// The rows of the lower triangle's tile, in groups that each keep all their columns.
template <Scalar T>
LowerView<T> strips(Nested& nested, Uplo uplo, Tile<const T> tile, Index side) {
  return {uplo, uplo == Uplo::lower ? nested.split(tile, side, tile.columns)
                                    : nested.split(tile, tile.rows, side)};
}

}  // namespace

template <Scalar T>
void solve(Nested& nested, int workers, Uplo uplo, ConstTile<T> d, Tile<T> p) {
  const Index side = side_for(nested, workers, p);
  nested.run(SplitSolveGraph<T>({uplo, nested.split(p, side)}, {uplo, nested.split(d, side)}));
}

template <Scalar T>
void update_diagonal(Nested& nested, int workers, Uplo uplo, ConstTile<T> p, Tile<T> d) {
  const Index side = side_for(nested, workers, d);
  const LowerView<T> rows = strips(nested, uplo, p, side);
  nested.run(SplitUpdateGraph<T>({uplo, nested.split(d, side)}, rows, rows, /*is_diagonal=*/true));
}

template <Scalar T>
void update(Nested& nested, int workers, Uplo uplo, ConstTile<T> p, ConstTile<T> q, Tile<T> c) {
  const Index side = side_for(nested, workers, c);
  nested.run(SplitUpdateGraph<T>({uplo, nested.split(c, side)}, strips(nested, uplo, p, side),
                                 strips(nested, uplo, q, side), /*is_diagonal=*/false));
}

#define FURL_INSTANTIATE(T)                                                    \
  template void solve<T>(Nested&, int, Uplo, ConstTile<T>, Tile<T>);           \
  template void update_diagonal<T>(Nested&, int, Uplo, ConstTile<T>, Tile<T>); \
  template void update<T>(Nested&, int, Uplo, ConstTile<T>, ConstTile<T>, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::split
