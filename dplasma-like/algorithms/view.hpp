// Lets one graph serve every triangle, side and transpose.
#pragma once

#include <string>
#include <utility>

#include <furl/tiled_matrix.hpp>

namespace furl::la {

/// A collection that shows a matrix's tiles in another order. The tiles themselves stay as they are
/// stored, so kernels must be told how to read them.
template <typename T>
class View {
 public:
  using Element = T;

  View(const TiledMatrix<T>& matrix)
      : m(matrix.m),
        n(matrix.n),
        mb(matrix.mb),
        nb(matrix.nb),
        mt(matrix.mt),
        nt(matrix.nt),
        matrix_(&matrix) {}

  Index m, n, mb, nb, mt, nt;
  bool is_transposed = false;

  /// If `condition` holds, tile (i, j) of the result is our (j, i).
  [[nodiscard]] View transposed_if(bool condition) const {
    if (!condition) return *this;
    View view = *this;
    std::swap(view.m, view.n);
    std::swap(view.mb, view.nb);
    std::swap(view.mt, view.nt);
    std::swap(view.reverses_rows_, view.reverses_columns_);
    view.is_transposed = !is_transposed;
    return view;
  }

  /// Counts the tile rows, the tile columns or both from the end.
  [[nodiscard]] View reversed_if(bool rows, bool columns) const {
    View view = *this;
    view.reverses_rows_ = reverses_rows_ != rows;
    view.reverses_columns_ = reverses_columns_ != columns;
    return view;
  }

  [[nodiscard]] const TiledMatrix<T>& matrix() const { return *matrix_; }
  [[nodiscard]] Context& context() const { return matrix_->context(); }
  [[nodiscard]] bool is_split() const { return matrix_->is_split(); }

  [[nodiscard]] int rank_of(Index i, Index j) const {
    const auto [row, column] = stored(i, j);
    return matrix_->rank_of(row, column);
  }

  [[nodiscard]] auto& element(Index i, Index j) const {
    const auto [row, column] = stored(i, j);
    return matrix_->element(row, column);
  }

  [[nodiscard]] auto extent_of(Index i, Index j) const {
    const auto [row, column] = stored(i, j);
    return matrix_->extent_of(row, column);
  }

  [[nodiscard]] Index next_local(int dimension, Index i) const {
    const int along = is_transposed ? 1 - dimension : dimension;
    if (!(dimension == 0 ? reverses_rows_ : reverses_columns_))
      return matrix_->next_local(along, i);
    const Index last = (dimension == 0 ? mt : nt) - 1;
    while (i <= last && matrix_->next_local(along, last - i) != last - i) ++i;
    return i;
  }

  /// How far apart the tile rows are that lie on the same ranks, or 1 if they follow no such rule.
  [[nodiscard]] Index period() const {
    const MatrixSpec& spec = matrix_->spec();
    const Index parts = is_transposed ? spec.grid.columns : spec.grid.rows;
    const Index run = is_transposed ? spec.grid.super_columns : spec.grid.super_rows;
    return spec.owner || parts == 1 || run >= mt ? 1 : parts * run;
  }

  [[nodiscard]] std::string describe() const {
    return matrix_->describe() + (is_transposed ? ", transposed" : "") +
           (reverses_rows_ ? ", bottom up" : "") + (reverses_columns_ ? ", right to left" : "");
  }

 private:
  [[nodiscard]] std::pair<Index, Index> stored(Index i, Index j) const {
    const Index row = reverses_rows_ ? mt - 1 - i : i;
    const Index column = reverses_columns_ ? nt - 1 - j : j;
    return is_transposed ? std::pair(column, row) : std::pair(row, column);
  }

  const TiledMatrix<T>* matrix_;
  bool reverses_rows_ = false;
  bool reverses_columns_ = false;
};

}  // namespace furl::la
