// Which host memory is pinned. Callers hold the lock.
#pragma once

#include "core/region.hpp"

namespace fake_gpu {

/// As in CUDA, the first byte decides, and the call is refused if the rest leaves its pinned range.
bool is_pinned(const Region& region);

}  // namespace fake_gpu
