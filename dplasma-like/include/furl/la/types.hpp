// The words that the dense library's routines share.
#pragma once

#include <furl/tile.hpp>

namespace furl::la {

/// The triangle of a matrix that a routine uses. It neither reads nor changes the other one.
enum class Uplo { lower, upper };

/// How a factorisation ended. It is the same on every rank.
struct FactorStatus {
  /// As in LAPACK: 0, or the position, counted from 1, of the first pivot that is unusable.
  Index info = 0;

  [[nodiscard]] bool ok() const { return info == 0; }
};

}  // namespace furl::la
