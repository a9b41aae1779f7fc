// The second form: sequential loops, from which `furlc from-loops` derives a .jdf.
#include "kernels.hpp"

void derived(furl::TiledMatrix<double>& A) {
  for (furl::Index k = 0; k < A.nt; ++k) {
    factor(A(k, k));
    for (furl::Index i = k + 1; i < A.nt; ++i) {
      solve(A(k, k), A(i, k));
      for (furl::Index j = k + 1; j <= i; ++j) update(A(i, k), A(j, k), A(i, j));
    }
  }
}
