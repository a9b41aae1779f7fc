// Copies of a tile between the host and a device, or between two devices.
#pragma once

#include <furl/cuda.hpp>
#include <furl/detail/datum.hpp>

namespace furl::device::cuda {

/// The stream's device is current, and holds one of the two ends.
void enqueue_copy(const detail::Extent& extent, const detail::Copy& from, const detail::Copy& to,
                  cudaMemcpyKind kind, cudaStream_t stream);

bool is_one_piece(const detail::Extent& extent, const detail::Copy& from, const detail::Copy& to);

}  // namespace furl::device::cuda
