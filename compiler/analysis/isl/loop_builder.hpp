// From a set of points and their affinity to loops.
#pragma once

#include <string>
#include <vector>

#include "analysis/isl/affine.hpp"
#include "analysis/isl/local_scan.hpp"

namespace furl::compiler {

struct ScanProblem {
  /// One index of the element that a point is placed on.
  struct Dimension {
    AffineScope::Value index;
    /// If the index is `e % c`, then `e / c`: a loop over that keeps the points in their order.
    AffineScope::Value period;
  };

  isl::set points;
  std::vector<std::string>
      variables;  ///< The parameters of `points` to loop over, outermost first.
  std::vector<Dimension> affinity;
  /// Start-up tasks that allocate must come in the order in which their author meant them to be
  /// consumed, or their data piles up.
  bool keep_order = false;
  /// A range may overshoot its class, and so the collection, which then must not be asked.
  bool are_all_tasks = true;
};

/// Throws isl::exception when isl gives up.
LocalScan build_loops(const IslContext& context, const ScanProblem& problem,
                      const ScanSpelling& spelling);

}  // namespace furl::compiler
