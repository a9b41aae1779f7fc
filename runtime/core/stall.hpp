// Finds out why a taskpool cannot go on.
#pragma once

#include "core/pool.hpp"

namespace furl::core {

/// For a pool that is idle on every rank but not complete. Fails it with the best explanation that
/// this rank's tasks give within a few seconds.
void explain_stall(Pool& pool);

}  // namespace furl::core
