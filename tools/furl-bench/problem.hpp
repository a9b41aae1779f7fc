// A matrix to factor, and a check that any contestant's factors must pass.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <furl/tiled_matrix.hpp>

namespace furl::bench {

/// All of it is collective.
class Problem {
 public:
  /// Fills `matrix` for potrf, getrf or geqrf.
  Problem(std::string routine, TiledMatrix<double>& matrix);

  /// The warm median of `repeats` calls of `factor`, which returns its time. Each finds the matrix
  /// filled afresh. Throws unless each leaves its factors there.
  double solve(int repeats, const std::function<double()>& factor);

 private:
  void fill();
  void check() const;

  std::string routine_;
  TiledMatrix<double>& matrix_;
  std::vector<double> probe_;    ///< For potrf, the first column of the factor.
  std::vector<double> product_;  ///< Of the original and the probe.
};

/// Throws unless `x` solves the system with `a` and ones on the right, as a stable solver would.
void check_solution(const TiledMatrix<double>& a, const std::vector<double>& x);

}  // namespace furl::bench
