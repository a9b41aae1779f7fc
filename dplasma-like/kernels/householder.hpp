// The QR factorisation of a few columns as one block of reflectors, I - V T V^H, on the host.
#pragma once

#include "kernels/blas.hpp"

namespace furl::la::qr {

/// As LAPACK's geqrt with one block. Only the upper triangle of `t` is set.
template <Scalar T>
void factor_alone(Tile<T> a, Tile<T> t);

/// The same for the triangle `r` above `b`, as tpqrt.
template <Scalar T>
void factor_stacked(Tile<T> r, Tile<T> b, Tile<T> t);

/// Turns the part of V^H V above the diagonal into that of T, whose diagonal is there already.
template <Scalar T>
void join_all(Tile<T> t);

}  // namespace furl::la::qr
