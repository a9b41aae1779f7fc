// What the control group of this process allows it, which hwloc does not tell.
#pragma once

namespace furl::core {

/// In cores; infinity if there is no quota.
double cpu_quota();

/// The host's memory, or less if the control group says so.
double memory_limit_bytes();

}  // namespace furl::core
