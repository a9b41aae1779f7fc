// The host code that runs in place of a kernel, whose device code the double cannot run.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <string>

namespace fake_gpu {

struct Launch {
  dim3 grid;
  dim3 block;
  void** arguments;
};

/// Copies the arguments. Refuses the launch if nothing can run in the kernel's place.
std::function<void()> work_of_kernel(const std::string& mangled_name, const Launch& launch,
                                     std::uint64_t seed);

}  // namespace fake_gpu
