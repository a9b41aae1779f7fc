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

inline constexpr std::size_t host_workspace_bytes = 64;

/// In elements. It is never 0 and it grows with n, so that a guessed or stale size is caught.
int workspace_size(std::int64_t m, std::int64_t n, std::int64_t lda);

/// These two check a workspace and overwrite it. The second also checks `params`.
void use_workspace(Routine& routine, void* workspace, std::size_t given_bytes,
                   std::size_t needed_bytes, std::size_t alignment);
void use_host_workspace(cusolverDnParams_t params, void* workspace, std::size_t given_bytes);

}  // namespace fake_gpu
