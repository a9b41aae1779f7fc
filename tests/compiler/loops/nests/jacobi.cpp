#include <furl/vector.hpp>

#include "kernels.hpp"

// The first and last tiles are the boundary.
void jacobi(furl::Vector<double>& U, furl::Vector<double>& V, int steps) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < U.nt - 1; ++i) {
      if (t % 2 == 0) {
        kernels::relax(U(i - 1), U(i), U(i + 1), V(i));
      } else {
        kernels::relax(V(i - 1), V(i), V(i + 1), U(i));
      }
    }
  }
}
