// The check of the arguments of a tile factorisation.
#pragma once

#include <string>

#include <furl/la/qr.hpp>

#include "algorithms/arguments.hpp"

namespace furl::la::qr {

inline void check_factorisation(const Require& require, const Argument& a,
                                const QrOptions& options) {
  require.square_tiles(a);
  require.that(options.inner_block >= 0, "options.inner_block must be at least 0, not " +
                                             std::to_string(options.inner_block));
}

}  // namespace furl::la::qr
