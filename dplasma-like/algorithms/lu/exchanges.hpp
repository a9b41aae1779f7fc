// Applies pivots to whole matrices.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include <furl/la/lu.hpp>

#include "algorithms/view.hpp"

namespace furl::la::lu {

/// Throws on every rank unless they are the same on all, and each lies from its own row to `rows`.
void check_pivots(Context& context, std::string_view routine, std::span<const Index> pivots,
                  Index rows);

/// How far apart the view's tile rows are that share a rank. Any other value is only slower.
template <Scalar T>
Index period_of(const View<T>& a) {
  const Grid& grid = a.matrix().spec().grid;
  const Index parts = a.is_transposed ? grid.columns : grid.rows;
  const Index run = a.is_transposed ? grid.super_columns : grid.super_rows;
  return parts == 1 ? 1 : parts * std::min(run, a.mt + 1);
}

/// With `behind`, a pivot changes only the tile columns before its own.
enum class Reach { everywhere, behind };

/// Collective.
template <Scalar T>
void exchange(Context& context, Direction direction, std::span<const Index> pivots, View<T> a,
              Reach reach = Reach::everywhere);

}  // namespace furl::la::lu
