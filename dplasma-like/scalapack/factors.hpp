// What ScaLAPACK's Cholesky and LU routines ask of their arguments, beyond sound descriptors.
#pragma once

#include "scalapack/call.hpp"

namespace furl::scalapack {

template <typename T>
Window window_to_factor(Judge& call, const Submatrix<T>& matrix, int rows, int columns) {
  const Window a = call.window(matrix, rows, columns);
  call.require(a.rows.block == a.columns.block && a.rows.starts_at_a_block() &&
               a.columns.starts_at_a_block());
  return a;
}

template <typename T>
Window window_of_sides(Judge& call, const Window& a, const Submatrix<T>& matrix, int rows,
                       int columns) {
  const Window b = call.window(matrix, rows, columns);
  call.require(b.rows.block == a.rows.block && b.rows.starts_at_a_block() &&
               b.rows.first_owner == a.rows.first_owner);
  return b;
}

inline int info_of(la::FactorStatus status) { return static_cast<int>(status.info); }

}  // namespace furl::scalapack
