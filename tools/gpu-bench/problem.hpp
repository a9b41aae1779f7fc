// A routine's inputs and results, on the host.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "host_matrix.hpp"

namespace furl::gpu_bench {

struct Problem {
  Problem(int operands, Index order, Index tile) {
    for (int i = 0; i < operands; ++i) matrices.emplace_back(order, tile);
  }

  /// The one matrix that the routine overwrites.
  HostMatrix& result() { return matrices.front(); }
  [[nodiscard]] Index order() const { return matrices.front().order(); }

  std::deque<HostMatrix> matrices;
  std::vector<Index> pivots;  ///< LAPACK's ipiv.
  /// Multiplies a vector by the Q of the last QR factorisation.
  std::function<void(std::vector<double>&)> apply_q;
};

}  // namespace furl::gpu_bench
