// The streams behind cudaStream_t handles, the default stream included. Callers hold the lock.
#pragma once

#include <memory>

#include "core/stream.hpp"

namespace fake_gpu {

/// On the current device. A blocking stream synchronises with the default stream.
cudaStream_t create_stream(bool blocking);
void destroy_stream(cudaStream_t handle);

/// The device of a live stream. The default stream is that of the current device.
int device_of(cudaStream_t handle);

/// The stream, ordered for one more step as the rules of the default stream say.
std::shared_ptr<Stream> use_stream(cudaStream_t handle);

/// What a query or synchronisation of that stream covers.
Clock work_of_stream(cudaStream_t handle);
Clock work_of_device(int device);

}  // namespace fake_gpu
