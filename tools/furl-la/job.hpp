// What every routine's driver needs: the files, the clock and the report.
#pragma once

#include <complex>
#include <functional>
#include <optional>
#include <string>

#include <furl/context.hpp>
#include <furl/la/matrix_market.hpp>

#include "options.hpp"
#include "report.hpp"
#include "shape.hpp"

namespace furl::la::tool {

/// The constructor and the functions that are not const are collective.
class Job {
 public:
  /// Opens the files, so that a wrong path is found before any work is done.
  Job(Context& ranks, const Options& asked);

  Context& context;
  const Options& options;
  std::optional<MatrixMarketReader> input;
  std::optional<MatrixMarketReader> rhs;
  std::optional<MatrixMarketWriter> output;

  /// s, d, c or z.
  [[nodiscard]] char precision() const;

  /// Calls `action` with a zero of the job's precision.
  template <typename F>
  void with_precision(F action) const {
    switch (precision()) {
      case 's':
        return action(float{});
      case 'd':
        return action(double{});
      case 'c':
        return action(std::complex<float>{});
      default:
        return action(std::complex<double>{});
    }
  }

  /// For a routine that needs a square matrix with square tiles.
  [[nodiscard]] MatrixSpec square_matrix() const;
  [[nodiscard]] MatrixSpec right_hand_sides(const MatrixSpec& matrix) const;

  /// Times `work` from a barrier on, and shows its progress.
  Timing time(const std::function<void()>& work);

  /// Prints the outcome. If its check failed, throws Error afterwards.
  void report(const Outcome& outcome);

  void warn(const std::string& text) const;

 private:
  Machine machine_;
};

}  // namespace furl::la::tool
