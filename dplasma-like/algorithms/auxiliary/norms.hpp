// The norms of <furl/la/auxiliary.hpp>, for routines that take one on the way.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include <furl/la/auxiliary.hpp>

#include "algorithms/auxiliary/blocks.hpp"
#include "kernels/blas.hpp"

namespace furl::la {

/// How the stored entries make up a matrix.
struct Structure {
  Part part = Part::all;
  std::optional<Symmetry> symmetry{};  ///< Without one, the other entries are zeros.
  Diag diag = Diag::non_unit;
};

/// Gathers a norm from the blocks of a matrix's stored part. It adds up their shares in a fixed
/// order, so the result does not depend on the schedule.
class Tally {
 public:
  Tally(Norm norm, const Structure& structure, Index rows, Index columns);

  /// Any worker may call it. It calls `also(j)` while the block's column `j` is in the cache.
  template <Scalar T>
  void add(const Block& block, const std::function<void(Index)>& also = {});

  /// The norm, with the same bits on every rank. Collective.
  [[nodiscard]] double result(Context& context) const;

 private:
  Norm norm_;
  Structure structure_;
  Index sums_;  ///< How many the norm is made from.

  std::mutex mutex_;  ///< Guards the rest while blocks are added.
  double largest_ = 0;
  /// What a block adds to successive sums, by the position of the first and the block's corner.
  std::multimap<std::array<Index, 3>, std::vector<double>> terms_;
};

/// Like lange and its kin, without their checks.
template <Scalar T>
double norm_of(Norm norm, const Structure& structure, const TiledMatrix<T>& a);

/// The largest magnitude in each column, or NaN, on every rank. Collective.
template <Scalar T>
std::vector<double> column_maxima(const TiledMatrix<T>& a);

}  // namespace furl::la
