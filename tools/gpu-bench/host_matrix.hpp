// A square matrix in pinned host memory, which Furl and the vendor's library get in the same way.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>

#include <furl/tile.hpp>

namespace furl::gpu_bench {

class HostMatrix {
 public:
  /// Zeros, in Layout::tile. With one tile, that is LAPACK's layout.
  HostMatrix(Index order, Index tile);
  ~HostMatrix();

  [[nodiscard]] Index order() const { return order_; }
  [[nodiscard]] std::span<double> entries() {
    return {entries_.get(), static_cast<std::size_t>(order_ * order_)};
  }

  /// Calls `visit(i, entry)` for each entry of column `j`, from `first_row` down.
  template <typename F>
  void walk_down(Index first_row, Index j, F visit) {
    const Index left = j - j % tile_;
    const Index columns = std::min(tile_, order_ - left);
    for (Index top = first_row - first_row % tile_; top < order_; top += tile_) {
      const Index rows = std::min(tile_, order_ - top);
      double* const piece = entries_.get() + left * order_ + top * columns + (j - left) * rows;
      for (Index i = std::max(top, first_row); i < top + rows; ++i) visit(i, piece[i - top]);
    }
  }

 private:
  struct Free {
    void operator()(double* memory) const { std::free(memory); }
  };

  Index order_;
  Index tile_;
  std::unique_ptr<double, Free> entries_;
};

}  // namespace furl::gpu_bench
