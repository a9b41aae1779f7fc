// Cholesky as sequential loops, on the library's kernels. The build derives a graph from it.
#include <furl/tiled_matrix.hpp>

#include "kernels/cholesky.hpp"

namespace furl::bench {

void cholesky(TiledMatrix<double>& A) {
  using namespace la;
  for (Index k = 0; k < A.nt; ++k) {
    kernels::factor<double>(host, Uplo::lower, A(k, k));
    for (Index i = k + 1; i < A.nt; ++i) {
      kernels::solve<double>(host, Uplo::lower, A(k, k), A(i, k));
    }
    for (Index j = k + 1; j < A.nt; ++j) {
      kernels::update_diagonal<double>(host, Uplo::lower, A(j, k), A(j, j));
      for (Index i = j + 1; i < A.nt; ++i) {
        kernels::update<double>(host, Uplo::lower, A(i, k), A(j, k), A(i, j));
      }
    }
  }
}

}  // namespace furl::bench
