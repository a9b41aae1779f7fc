// The profile that this process goes by.
#pragma once

#include <optional>
#include <string>

#include "tuning/profile.hpp"

namespace furl::la::tuning {

struct InUse {
  /// With FURL_KERNELS applied, and without kernels that this processor or release lacks.
  Profile profile{};
  std::optional<std::string> path{};
};

/// The first call reads the file and FURL_KERNELS, and throws Error if either is bad, as do later
/// ones while it stays so. Every routine calls this as it checks its arguments, so that a task
/// body never is the first.
const InUse& in_use();

/// Replaces the profile and the kernels, and keeps the file and FURL_KERNELS from being read. Only
/// while no routine runs.
void use(const Profile& profile);

}  // namespace furl::la::tuning
