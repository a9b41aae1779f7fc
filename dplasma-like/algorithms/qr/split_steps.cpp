#include "algorithms/qr/split_steps.hpp"

#include "algorithms/view.hpp"
#include "kernels/scalars.hpp"
#include "strip_geqrf.jdf.hpp"
#include "strip_unmqr.jdf.hpp"

namespace furl::la::qr {
namespace {

template <typename T>
View<std::remove_const_t<T>> strips(Nested& nested, Tile<T> tile, bool is_adjoint, Index width) {
  const auto& matrix =
      nested.split(tile, is_adjoint ? width : tile.rows, is_adjoint ? tile.columns : width);
  return View(matrix).transposed_if(is_adjoint);
}

Index parts_of(Index size, Index part) { return (size + part - 1) / part; }

}  // namespace

// A head has no `top`, and its graphs never use the matrix that stands in for it.

template <Scalar T>
void split_factor(Nested& nested, Reflection how, Shape shape, Tile<T> top, Tile<T> low,
                  Tile<T> t) {
  const View<T> lows = strips(nested, low, how.v_is_adjoint, t.rows);
  const View<T> tops = top ? strips(nested, top, how.v_is_adjoint, t.rows) : lows;
  nested.run(StripGeqrfGraph<T>(tops, lows, strips(nested, t, false, t.rows), how, shape));
}

template <Scalar T>
void split_apply(Nested& nested, Reflection how, Shape shape, ConstTile<T> v, ConstTile<T> t,
                 Tile<T> top, Tile<T> low) {
  const Index columns = how.c_is_adjoint ? low.rows : low.columns;
  const Index width = parts_of(columns, parts_of(columns, nested.inner_tile()));
  const View<T> lows = strips(nested, low, how.c_is_adjoint, width);
  const View<T> tops = top ? strips(nested, top, how.c_is_adjoint, width) : lows;
  nested.run(StripUnmqrGraph<T>(tops, lows, strips(nested, v, false, v.columns),
                                strips(nested, t, false, t.columns), how, shape));
}

#define FURL_INSTANTIATE(T)                                                                     \
  template void split_factor<T>(Nested&, Reflection, Shape, Tile<T>, Tile<T>, Tile<T>);         \
  template void split_apply<T>(Nested&, Reflection, Shape, ConstTile<T>, ConstTile<T>, Tile<T>, \
                               Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::qr
