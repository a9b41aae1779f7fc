// The words that the dense library's routines share.
//
// Every routine is collective, and gets the same options and factors on all ranks. Its matrices
// belong to `context`, may be views from submatrix(), and may each have a distribution and a layout
// of their own. Two dimensions that must be equal must also have equal tiles, and a matrix that is
// square by nature has square tiles. One that is written shares no memory with another. Otherwise
// every rank throws an Error that names the argument, before any entry has changed.
#pragma once

#include <type_traits>

#include <furl/context.hpp>
#include <furl/scalar.hpp>
#include <furl/tiled_matrix.hpp>

namespace furl::la {

/// The triangle of a matrix that a routine uses. The other keeps its values, which may be anything,
/// but nothing else may write it during the call.
enum class Uplo { lower, upper };

/// The entries that a routine uses: all, or a trapezoid with the diagonal.
enum class Part { all, lower, upper };

/// For real entries, `adjoint` and `transpose` are the same.
enum class Op { none, transpose, adjoint };

enum class Side { left, right };

/// With `unit`, a triangle's diagonal is taken to be ones, and is not read.
enum class Diag { non_unit, unit };

/// A factor such as alpha. It takes no part in deducing T, so that a plain 1 will do.
template <typename T>
using Factor = std::type_identity_t<T>;

/// How a factorisation ended. It is the same on every rank.
struct FactorStatus {
  /// As in LAPACK: 0, or the position, counted from 1, of the first pivot that is unusable.
  Index info = 0;

  [[nodiscard]] bool ok() const { return info == 0; }
};

}  // namespace furl::la
