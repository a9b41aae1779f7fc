// Whether a triangular factor is singular.
#pragma once

#include <furl/la/types.hpp>

namespace furl::la {

/// The position, from 1, of the first zero on the diagonal, or 0. `a` may have any shape and tiles,
/// and be any view. Collective, and the same on every rank.
template <Scalar T>
[[nodiscard]] Index first_zero_on_diagonal(Context& context, const TiledMatrix<T>& a);

}  // namespace furl::la
