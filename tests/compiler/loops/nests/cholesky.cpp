#include <furl/tiled_matrix.hpp>

#include "kernels.hpp"

void cholesky(furl::TiledMatrix<double>& A, int N) {
  for (int k = 0; k < N; ++k) {
    kernels::factor(A(k, k));
    for (int i = k + 1; i < N; ++i) kernels::solve(A(k, k), A(i, k));
    for (int i = k + 1; i < N; ++i) {
      kernels::update_diagonal(A(i, k), A(i, i));
      for (int j = k + 1; j < i; ++j) kernels::update(A(i, k), A(j, k), A(i, j));
    }
  }
}
