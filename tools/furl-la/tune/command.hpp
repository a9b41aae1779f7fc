// furl-la tune.
#pragma once

#include "options.hpp"

namespace furl::la::tool {

/// Throws UsageError on every rank if the job has several, or the environment would falsify the
/// search.
void check_can_tune(Context& context, const Options& options);

/// Searches, writes the profile and reports. It makes its own contexts, and no other may exist.
void tune(const Options& options);

}  // namespace furl::la::tool
