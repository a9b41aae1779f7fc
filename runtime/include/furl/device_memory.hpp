// The program's own memory on a GPU, for a matrix that lives there. It needs no CUDA header.
#pragma once

#include <cstddef>

namespace furl {

class Context;

/// `size` entries within memory from cudaMalloc, on one of this rank's GPUs.
template <typename T>
struct DeviceMemory {
  T* data = nullptr;
  std::size_t size = 0;
};

/// The number that cudaSetDevice takes for this rank's GPU `gpu`, which counts from 0.
/// Throws if the rank has no such GPU.
[[nodiscard]] int cuda_device(const Context& context, int gpu = 0);

}  // namespace furl
