// The T factors of tile QR, with memory only for the tiles that have one.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/view.hpp"

namespace furl::la {

/// A collection with a tile (i, k) for rows k + first <= i < k + end of each panel k of a matrix,
/// on the rank of that matrix's tile.
template <typename T>
class TFactors {
 public:
  using Element = T;

  /// Collective.
  TFactors(const View<T>& a, Index first, Index end, Index inner_block) : first_(first) {
    const auto owners = std::make_shared<std::vector<int>>();
    for (Index k = 0; k < std::min(a.mt, a.nt); ++k) {
      starts_.push_back(std::ssize(*owners));
      for (Index i = k + first; i < std::min(k + end, a.mt); ++i) {
        owners->push_back(a.rank_of(i, k));
      }
    }
    starts_.push_back(std::ssize(*owners));
    const Index width = std::clamp<Index>(a.n, 1, a.nb);
    const Index height = std::min(inner_block, width);
    row_ = std::make_unique<TiledMatrix<T>>(
        a.context(), MatrixSpec{.rows = height,
                                .columns = std::ssize(*owners) * width,
                                .tile_rows = height,
                                .tile_columns = width,
                                .owner = [owners](Index, Index slot) { return (*owners)[slot]; }});
  }

  /// Whether each tile is on the rank that it would have for `a`, which is of the same size.
  [[nodiscard]] bool lies_with(const View<T>& a) const {
    for (Index k = 0; k + 1 < std::ssize(starts_); ++k) {
      for (Index i = k + first_; slot(i, k) < starts_[k + 1]; ++i) {
        if (rank_of(i, k) != a.rank_of(i, k)) return false;
      }
    }
    return true;
  }

  [[nodiscard]] Context& context() const { return row_->context(); }
  [[nodiscard]] int rank_of(Index i, Index k) const { return row_->rank_of(0, slot(i, k)); }
  [[nodiscard]] auto& element(Index i, Index k) const { return row_->element(0, slot(i, k)); }
  [[nodiscard]] auto extent_of(Index i, Index k) const { return row_->extent_of(0, slot(i, k)); }
  [[nodiscard]] Index next_local(int /*dimension*/, Index i) const { return i; }
  [[nodiscard]] std::string describe() const { return row_->describe(); }

 private:
  [[nodiscard]] Index slot(Index i, Index k) const { return starts_[k] + i - k - first_; }

  Index first_;
  std::vector<Index> starts_;  ///< The first slot of each panel, and the end of the last.
  /// All the tiles side by side. Unlike those of a furl::Collection, they are pinned for GPUs.
  std::unique_ptr<TiledMatrix<T>> row_;
};

}  // namespace furl::la
