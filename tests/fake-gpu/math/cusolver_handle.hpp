// The wrappers of every cuSOLVER routine.
#pragma once

#include <cusolverDn.h>

#include <functional>
#include <string_view>

#include "core/library.hpp"

namespace fake_gpu {

/// Calls `describe`, which declares the operands and enqueues the work, and gives the status.
cusolverStatus_t solver_routine(std::string_view name, cusolverDnHandle_t handle,
                                const std::function<void(Routine&)>& describe);

/// Null, which means the defaults, or live. Callers hold the lock.
void check_params(cusolverDnParams_t params);

}  // namespace fake_gpu
