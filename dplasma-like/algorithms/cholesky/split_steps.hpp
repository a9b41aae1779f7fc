// The steps of kernels/cholesky.hpp as nested graphs, for RECURSIVE bodies. `workers` is the
// number that may share in one.
#pragma once

#include <furl/nested.hpp>

#include "kernels/blas.hpp"

namespace furl::la::split {

/// p = p d^-H.
template <Scalar T>
void solve(Nested& nested, int workers, Uplo uplo, ConstTile<T> d, Tile<T> p);

/// d -= p p^H.
template <Scalar T>
void update_diagonal(Nested& nested, int workers, Uplo uplo, ConstTile<T> p, Tile<T> d);

/// c -= p q^H.
template <Scalar T>
void update(Nested& nested, int workers, Uplo uplo, ConstTile<T> p, ConstTile<T> q, Tile<T> c);

}  // namespace furl::la::split
