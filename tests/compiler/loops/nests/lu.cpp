#include <algorithm>

#include <furl/tiled_matrix.hpp>

#include "kernels.hpp"

void lu(furl::TiledMatrix<double>& A) {
  using namespace kernels;
  for (furl::Index k = 0; k < std::min(A.mt, A.nt); ++k) {
    eliminate(A.tile(k, k));
    for (furl::Index j = k + 1; j < A.nt; ++j) solve_row(A.tile(k, k), A.tile(k, j));
    for (furl::Index i = k + 1; i < A.mt; ++i) {
      solve_column(A.tile(k, k), A.tile(i, k));
      for (furl::Index j = k + 1; j < A.nt; ++j) multiply(-1, A(i, k), A(k, j), A(i, j));
    }
  }
}
