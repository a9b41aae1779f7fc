// Applies pivots to whole matrices.
#pragma once

#include <span>

#include <furl/la/lu.hpp>

#include "algorithms/arguments.hpp"
#include "algorithms/view.hpp"

namespace furl::la::lu {

/// Each must lie from its own row to `rows`.
void check_pivots(const Require& require, std::span<const Index> pivots, Index rows);

/// With `behind`, a pivot changes only the tile columns before its own.
enum class Reach { everywhere, behind };

/// Collective.
template <Scalar T>
void exchange(Context& context, Direction direction, std::span<const Index> pivots, View<T> a,
              Reach reach = Reach::everywhere);

/// Those that getrf.jdf leaves: each step's, in the tile columns before it.
template <Scalar T>
void exchange_behind(Context& context, std::span<const Index> pivots, TiledMatrix<T>& a);

}  // namespace furl::la::lu
