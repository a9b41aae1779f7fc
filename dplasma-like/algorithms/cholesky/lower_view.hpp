// Lets one graph serve both triangles.
#pragma once

#include <string>

#include <furl/la/types.hpp>
#include <furl/tiled_matrix.hpp>

namespace furl::la {

/// A collection that shows the `uplo` triangle of a matrix, or a block of it, as the lower one:
/// with Uplo::upper, (i, j) is the matrix's tile (j, i). The tiles themselves stay as they are
/// stored.
template <typename T>
class LowerView {
 public:
  using Element = T;

  LowerView(Uplo triangle, const TiledMatrix<T>& matrix)
      : uplo(triangle),
        nb(swaps() ? matrix.mb : matrix.nb),
        mt(swaps() ? matrix.nt : matrix.mt),
        nt(swaps() ? matrix.mt : matrix.nt),
        matrix_(&matrix) {}

  Uplo uplo;
  Index nb;
  Index mt;
  Index nt;

  [[nodiscard]] Context& context() const { return matrix_->context(); }
  [[nodiscard]] bool is_split() const { return matrix_->is_split(); }

  [[nodiscard]] int rank_of(Index i, Index j) const {
    return swaps() ? matrix_->rank_of(j, i) : matrix_->rank_of(i, j);
  }

  [[nodiscard]] auto& element(Index i, Index j) const {
    return swaps() ? matrix_->element(j, i) : matrix_->element(i, j);
  }

  [[nodiscard]] auto extent_of(Index i, Index j) const {
    return swaps() ? matrix_->extent_of(j, i) : matrix_->extent_of(i, j);
  }

  [[nodiscard]] Index next_local(int dimension, Index i) const {
    return matrix_->next_local(swaps() ? 1 - dimension : dimension, i);
  }

  [[nodiscard]] std::string describe() const {
    return (swaps() ? "the upper triangle of " : "the lower triangle of ") + matrix_->describe();
  }

 private:
  [[nodiscard]] bool swaps() const { return uplo == Uplo::upper; }

  const TiledMatrix<T>* matrix_;
};

}  // namespace furl::la
