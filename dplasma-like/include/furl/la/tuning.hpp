// What the library knows about this machine, from its own rules and from the profile that
// `furl-la tune` writes. See docs/tuning.md.
#pragma once

#include <furl/la/types.hpp>
#include <furl/settings.hpp>

namespace furl::la {

/// The routines of one header. `mixed` are the solvers that refine a solution to precision T.
enum class Family { blas, auxiliary, cholesky, lu, qr, mixed };

/// A good side for the tiles of a matrix of that order; for one that is not square, pass the
/// geometric mean of its sides. Collective, and the same on all ranks even if their profiles
/// differ. Like any routine, it throws on every rank if one cannot read its profile.
template <Scalar T>
[[nodiscard]] Index default_tile(Context& context, Family family, Index order);

/// `settings`, with the profile's `inner_tile` and `gpu_streams` where neither the field nor its
/// variable is set: `Context context(la::tuned());`. There is no context yet through which ranks
/// could fail together, so a bad profile is left for the first routine to report.
[[nodiscard]] Settings tuned(Settings settings = {});

}  // namespace furl::la
