// Where the tasks of a factorisation record a bad pivot.
#pragma once

#include <atomic>
#include <limits>
#include <span>

#include <furl/context.hpp>
#include <furl/la/types.hpp>

namespace furl::la {

/// The first bad pivot that this rank knows of. Any worker may record one.
class Breakdown {
 public:
  /// `info` is LAPACK's, for a tile whose first row is row `offset` of the matrix.
  void record(Index offset, Index info) {
    if (info == 0) return;
    Index known = first_.load(std::memory_order_relaxed);
    while (offset + info < known &&
           !first_.compare_exchange_weak(known, offset + info, std::memory_order_relaxed)) {
    }
  }

  /// record(), for an info that is not known yet.
  [[nodiscard]] auto recorder(Index offset) {
    return [this, offset](Index info) { record(offset, info); };
  }

  [[nodiscard]] bool happened() const { return first_.load(std::memory_order_relaxed) != none; }

  /// The first over all ranks, once the taskpool has ended. Collective.
  [[nodiscard]] FactorStatus status(Context& context) const {
    Index first = first_.load(std::memory_order_relaxed);
    context.all_reduce(std::span(&first, 1), Reduction::min);
    return {first == none ? 0 : first};
  }

 private:
  static constexpr Index none = std::numeric_limits<Index>::max();

  // Relaxed: a task that sees it late only does needless work, and waiting for the taskpool orders
  // every record() before status().
  std::atomic<Index> first_{none};
};

}  // namespace furl::la
