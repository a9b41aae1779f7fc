// Figures that describe a distributed matrix. All are collective and give every rank the answer.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <furl/la/types.hpp>
#include <furl/scalar.hpp>
#include <furl/tiled_matrix.hpp>

namespace furl::la::tool {

/// Is given the tiles (i, j) and (j, i), for i >= j.
template <typename T>
using VisitMirrored = std::function<void(Index i, Index j, Tile<const T>, Tile<const T>)>;

/// The absolute values on the diagonal of a square matrix with square tiles.
template <Scalar T>
std::vector<double> absolute_diagonal(const TiledMatrix<T>& a);

/// For one column, the 2-norm.
template <Scalar T>
double frobenius_norm(const TiledMatrix<T>& a);

/// Names an entry that the `uplo` triangle contradicts by more than rounding, if there is one.
/// NaN in that triangle contradicts nothing: it is left for the factorisation to report.
template <Scalar T>
std::optional<std::string> find_asymmetry(Uplo uplo, const TiledMatrix<T>& a);

}  // namespace furl::la::tool
