// A matrix to factor, and a check that any contestant's factors must pass.
#pragma once

#include <string>
#include <vector>

#include <furl/tiled_matrix.hpp>

namespace furl::bench {

/// All of it is collective.
class Problem {
 public:
  /// Fills `matrix` for potrf, getrf or geqrf.
  Problem(std::string routine, TiledMatrix<double>& matrix);

  /// Throws unless the matrix now holds its factors.
  void check() const;

 private:
  std::string routine_;
  const TiledMatrix<double>& matrix_;
  std::vector<double> probe_;
  std::vector<double> product_;  ///< Of the original and the probe.
};

/// Throws unless `x` solves the system with `a` and ones on the right, as a stable solver would.
void check_solution(const TiledMatrix<double>& a, const std::vector<double>& x);

}  // namespace furl::bench
