// The two answers to a bad call: a status where CUDA gives one, a violation where it promises none.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <string>
#include <utility>

namespace fake_gpu {

/// Thrown inside a call and turned into its status. A reason, if there is one, is printed.
struct Refusal {
  cudaError_t status;
  std::string reason = {};
};

[[noreturn]] void report_violation(const std::string& message);

/// Prints the message with the seed and aborts.
template <typename... Arguments>
[[noreturn]] void violation(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  report_violation(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Makes the call return "invalid value" unless `holds`.
template <typename... Arguments>
void require(bool holds, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  if (holds) return;
  throw Refusal{cudaErrorInvalidValue, fmt::format(format, std::forward<Arguments>(arguments)...)};
}

/// The variable that an output argument points to.
template <typename T>
T& output(T* pointer) {
  require(pointer != nullptr, "an output argument is null");
  return *pointer;
}

}  // namespace fake_gpu
