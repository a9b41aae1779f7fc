// The tile kernels of kernels/qr.hpp as nested graphs, for RECURSIVE bodies. The inner tiles are
// strips of whole columns.
#pragma once

#include <furl/nested.hpp>

#include "kernels/qr.hpp"

namespace furl::la::qr {

template <Scalar T>
void split_factor(Nested& nested, Reflection how, Shape shape, Tile<T> top, Tile<T> low, Tile<T> t);

template <Scalar T>
void split_apply(Nested& nested, Reflection how, Shape shape, ConstTile<T> v, ConstTile<T> t,
                 Tile<T> top, Tile<T> low);

}  // namespace furl::la::qr
