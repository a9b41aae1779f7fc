// Copies of a tile between the host and a device.
#pragma once

#include <furl/cuda.hpp>
#include <furl/detail/datum.hpp>

namespace furl::device::cuda {

/// The stream's device is current, and its copy is contiguous.
void enqueue_copy(const detail::Extent& extent, const detail::Copy& from, const detail::Copy& to,
                  cudaMemcpyKind kind, cudaStream_t stream);

}  // namespace furl::device::cuda
