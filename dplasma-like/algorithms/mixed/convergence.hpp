// When iterative refinement stops.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <furl/tile.hpp>

namespace furl::la {

/// Follows the columns of a solution from one correction to the next. As in LAPACK's dsgesv, one
/// has converged when |r| <= |A| |x| eps sqrt(n) in the infinity norm. One that has only just done
/// so gets another correction, since it may still be digits short of a solver in double.
class Convergence {
 public:
  Convergence(Index order, Index columns, double matrix_norm)
      : limit_(std::sqrt(static_cast<double>(order)) * std::numeric_limits<double>::epsilon() / 2),
        // At small orders the limit is so near the rounding that a correction may exceed it again.
        ample_(order <= 64 ? limit_ : std::numeric_limits<double>::epsilon() / 16),
        matrix_norm_(matrix_norm),
        passed_(columns),
        converged_(columns) {}

  /// Takes the largest magnitude in each column of the residual and of the solution.
  void record(std::span<const double> residual, std::span<const double> solution) {
    double worst = 0;
    for (std::size_t j = 0; j < converged_.size(); ++j) {
      if (converged_[j]) continue;
      const double error = backward_error(residual[j], solution[j]);
      converged_[j] = error <= limit_ && (error <= ample_ || passed_[j]);
      passed_[j] = error <= limit_;
      if (!passed_[j]) worst = std::max(worst, error);
    }
    errors_.push_back(worst);
  }

  /// Such a column takes no further correction, whose rounding could undo it.
  [[nodiscard]] bool has_converged(Index column) const { return converged_[column]; }
  [[nodiscard]] bool has_converged() const { return std::ranges::count(converged_, false) == 0; }
  [[nodiscard]] int corrections() const { return static_cast<int>(errors_.size()) - 1; }

  /// To get from single to double precision in 30 corrections, each must halve the error. It is
  /// judged over two, since a single one may do little.
  [[nodiscard]] bool has_stalled() const {
    if (std::isinf(errors_.back()) || corrections() == most_corrections) return true;
    return corrections() >= 2 && errors_.back() > errors_.end()[-3] / 4;
  }

 private:
  static constexpr int most_corrections = 30;

  // Infinite if it cannot be told. The limit is not multiplied in, since that could underflow.
  [[nodiscard]] double backward_error(double residual, double solution) const {
    const double scale = matrix_norm_ * solution;
    if (!std::isfinite(residual) || !std::isfinite(scale)) {
      return std::numeric_limits<double>::infinity();
    }
    return residual == 0 ? 0 : residual / scale;
  }

  double limit_;
  double ample_;  ///< An error that needs no further correction.
  double matrix_norm_;
  std::vector<bool> passed_;  ///< LAPACK's test, at the last record().
  std::vector<bool> converged_;
  std::vector<double> errors_;  ///< The worst of the columns that failed it, at each record().
};

}  // namespace furl::la
