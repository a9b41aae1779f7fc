#include <furl/tiled_matrix.hpp>

#include "kernels.hpp"

void wavefront(furl::TiledMatrix<double>& A) {
  for (int i = 1; i < A.mt; ++i) {
    for (int j = 1; j < A.nt; ++j) kernels::cell(A(i - 1, j), A(i, j - 1), A(i, j));
  }
}
