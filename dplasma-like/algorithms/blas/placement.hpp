// Decides which matrix of a product stays where it is, and which travel to it.
#pragma once

#include <algorithm>
#include <string>

#include "algorithms/blas/mirrored_view.hpp"

namespace furl::la {

/// The affinity of the task (i, j, k), which applies tile (i, k) of a factor to tile (i, j) of a
/// result. A wide result stays, and the factor's tiles come to it, a few panels at a time. A narrow
/// one travels from tile to tile of the factor.
template <typename T>
class Placement {
 public:
  using Element = T;

  Placement(const MirroredView<T>& factor, const View<T>& result)
      : is_local(result.is_split() || (result.context().ranks() == 1 && !shares_packing(result))),
        result_travels(!is_local && is_narrow(factor, result)),
        factor_travels(!is_local && !result_travels),
        window(factor_travels ? 2 : factor.nt + 1),
        factor_(factor),
        result_(result) {}

  /// Whether tasks read their tiles from the matrices, without a task that sends them.
  bool is_local;
  bool result_travels;
  bool factor_travels;
  /// What a step sends waits for the step this many before it. There is no such step unless the
  /// factor travels, since all of a narrow matrix is only a few panels.
  Index window;

  [[nodiscard]] Context& context() const { return result_.context(); }
  [[nodiscard]] bool is_split() const { return result_.is_split(); }

  [[nodiscard]] int rank_of(Index i, Index j, Index k) const {
    return result_travels ? factor_.rank_of(i, k) : result_.rank_of(i, j);
  }

  [[nodiscard]] auto extent_of(Index i, Index j, Index /*k*/) const {
    return result_.extent_of(i, j);
  }

  [[nodiscard]] Index next_local(int dimension, Index index) const {
    if (dimension == (result_travels ? 1 : 2)) return index;
    const int along = std::min(dimension, 1);
    return result_travels ? factor_.next_local(along, index) : result_.next_local(along, index);
  }

  [[nodiscard]] std::string describe() const {
    return result_travels ? "the owners of the factor" : "the owners of the result";
  }

 private:
  // Only readers that get a tile along edges share its packed copy. GPUs pack nothing.
  static bool shares_packing(const View<T>& result) {
    return result.nt > 2 && result.context().gpus() == 0;
  }

  // Each panel's width of a travelling result costs as much traffic as the whole factor. A
  // travelling factor costs that for each column of the grid that the result reaches, and leaves
  // the other columns idle.
  static bool is_narrow(const View<T>& factor, const View<T>& result) {
    const Grid& grid = result.matrix().spec().grid;
    const int grid_columns = result.is_transposed ? grid.rows : grid.columns;
    return result.n < factor.n && result.n <= factor.nb * std::max(1, grid_columns / 2);
  }

  MirroredView<T> factor_;
  View<T> result_;
};

}  // namespace furl::la
