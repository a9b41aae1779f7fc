// The graphs of cholesky_shape.jdf and qr_shape.jdf, as inserted tasks on a square grid of ranks.
#pragma once

#include <furl/tiled_matrix.hpp>

namespace furl::bench {

struct Insertion {
  int side;  ///< Of the grid.
  /// Each rank inserts only the updates that concern it. Those are the one cubic kind of task.
  bool trims;
  bool broadcasts;
};

void insert_cholesky(TiledMatrix<double>& a, const Insertion& how);
void insert_qr(TiledMatrix<double>& a, TiledMatrix<double>& t, const Insertion& how);

}  // namespace furl::bench
