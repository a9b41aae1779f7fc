// The choices that the algorithms leave to the machine.
#pragma once

#include <furl/la/types.hpp>

namespace furl::la::tuning {

/// How many panels Cholesky and LU factor before they finish a step. Ranks need not agree.
Index cholesky_lookahead(const Context& context);
Index lu_lookahead(const Context& context);

/// The reflectors that tile QR would best apply together, on cores. Ranks may differ.
template <Scalar T>
Index qr_inner_block(Index tile);

}  // namespace furl::la::tuning
