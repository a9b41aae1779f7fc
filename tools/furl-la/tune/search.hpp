// The search of `furl-la tune`: one parameter after the other, each with its share of the time.
#pragma once

#include <functional>

#include <furl/settings.hpp>

#include "tune/findings.hpp"

namespace furl::la::tool {

/// On one rank, for about `seconds` at most. It starts from the defaults, and reads no profile.
/// `found` hears of each parameter as it is settled.
Findings search(const Settings& settings, double seconds,
                const std::function<void(const Finding&)>& found);

}  // namespace furl::la::tool
