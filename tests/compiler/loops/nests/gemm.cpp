#include <furl/tiled_matrix.hpp>

#include "kernels.hpp"

void gemm(double alpha, const furl::TiledMatrix<double>& A, const furl::TiledMatrix<double>& B,
          double beta, furl::TiledMatrix<double>& C) {
  for (int i = 0; i < C.mt; ++i) {
    for (int j = 0; j < C.nt; ++j) {
      kernels::scale(beta, C(i, j));
      for (int k = 0; k < A.nt; ++k) kernels::multiply(alpha, A(i, k), B(k, j), C(i, j));
    }
  }
}
