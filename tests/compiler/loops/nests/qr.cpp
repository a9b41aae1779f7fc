#include <algorithm>

#include <furl/tiled_matrix.hpp>

#include "kernels.hpp"

void qr(furl::TiledMatrix<double>& A, furl::TiledMatrix<double>& T) {
  const auto steps = std::min(A.mt, A.nt);
  for (int k = 0; k < steps; ++k) {
    kernels::geqrt(A(k, k), T(k, k));
    for (int j = k + 1; j < A.nt; ++j) kernels::ormqr(A(k, k), T(k, k), A(k, j));
    for (int i = k + 1; i < A.mt; ++i) {
      kernels::tsqrt(A(k, k), A(i, k), T(i, k));
      for (int j = k + 1; j < A.nt; ++j) kernels::tsmqr(A(k, j), A(i, j), A(i, k), T(i, k));
    }
  }
}
