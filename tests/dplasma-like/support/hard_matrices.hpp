// The matrices of LAPACK's own tests (xLATB4's types), from its generator xLATMS.
#pragma once

#include <string>
#include <vector>

#include "support/reference.hpp"

namespace furl::la::test {

struct HardMatrix {
  std::string name;
  Dense values;           ///< The precision holds them exactly.
  Index zero_column = 0;  ///< The first, from 1, and so a factorisation's info. 0 if there is none.
  double condition = 0;   ///< In the 2-norm, before any columns were zeroed.
};

/// Diagonal, triangular, random, with zero columns, ill-conditioned, and scaled near underflow and
/// overflow. Every rank gets the same. Neither size may be 0.
template <Scalar T>
std::vector<HardMatrix> hard_matrices(Index rows, Index columns);

/// The same kinds, but Hermitian and, unless a row and column are zero, positive definite.
template <Scalar T>
std::vector<HardMatrix> hard_positive_definite_matrices(Index n);

}  // namespace furl::la::test
