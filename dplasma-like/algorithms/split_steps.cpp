#include "algorithms/split_steps.hpp"

#include "algorithms/lower_view.hpp"
#include "kernels/scalars.hpp"
#include "split_solve.jdf.hpp"
#include "split_update.jdf.hpp"

namespace furl::la::split {
namespace {

// The rows of the lower triangle's tile, in groups that each keep all their columns.
template <Scalar T>
LowerView<T> strips(Nested& nested, Uplo uplo, Tile<const T> tile) {
  const Index side = nested.inner_tile();
  return {uplo, uplo == Uplo::lower ? nested.split(tile, side, tile.columns)
                                    : nested.split(tile, tile.rows, side)};
}

}  // namespace

template <Scalar T>
void solve(Nested& nested, Uplo uplo, ConstTile<T> d, Tile<T> p) {
  nested.run(SplitSolveGraph<T>({uplo, nested.split(p)}, {uplo, nested.split(d)}));
}

template <Scalar T>
void update_diagonal(Nested& nested, Uplo uplo, ConstTile<T> p, Tile<T> d) {
  const LowerView<T> rows = strips(nested, uplo, p);
  nested.run(SplitUpdateGraph<T>({uplo, nested.split(d)}, rows, rows, /*is_diagonal=*/true));
}

template <Scalar T>
void update(Nested& nested, Uplo uplo, ConstTile<T> p, ConstTile<T> q, Tile<T> c) {
  nested.run(SplitUpdateGraph<T>({uplo, nested.split(c)}, strips(nested, uplo, p),
                                 strips(nested, uplo, q), /*is_diagonal=*/false));
}

#define FURL_INSTANTIATE(T)                                               \
  template void solve<T>(Nested&, Uplo, ConstTile<T>, Tile<T>);           \
  template void update_diagonal<T>(Nested&, Uplo, ConstTile<T>, Tile<T>); \
  template void update<T>(Nested&, Uplo, ConstTile<T>, ConstTile<T>, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::split
