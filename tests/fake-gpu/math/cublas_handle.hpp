// The wrapper of every cuBLAS routine.
#pragma once

#include <cublas_v2.h>

#include <functional>
#include <string_view>

#include "core/library.hpp"

namespace fake_gpu {

/// Calls `describe`, which declares the operands and enqueues the work, and gives the status.
cublasStatus_t blas_routine(std::string_view name, cublasHandle_t handle,
                            const std::function<void(Routine&)>& describe);

}  // namespace fake_gpu
