// The wrapper of the CUDA runtime's entry points, which keeps each thread's last error.
#pragma once

#include "core/call.hpp"
#include "core/report.hpp"

namespace fake_gpu {

cudaError_t runtime_call(std::string_view name, WhenRuined when_ruined,
                         const std::function<void()>& body);

inline cudaError_t runtime_call(std::string_view name, const std::function<void()>& body) {
  return runtime_call(name, WhenRuined::fails, body);
}

}  // namespace fake_gpu
