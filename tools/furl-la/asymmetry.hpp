// Whether a matrix from a file is as symmetric as a routine assumes.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "view.hpp"

namespace furl::la::tool {

/// Is given the tiles (i, j) and (j, i), for i >= j.
template <typename T>
using VisitMirrored = std::function<void(Index i, Index j, Tile<const T>, Tile<const T>)>;

/// Names a stored entry that the symmetric or Hermitian view contradicts by more than rounding, if
/// there is one. NaN in its triangle contradicts nothing: it is left for the routine to report.
/// Collective.
std::optional<std::string> find_asymmetry(const View& a);

}  // namespace furl::la::tool
