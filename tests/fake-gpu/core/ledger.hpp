// Accounts for device memory across all processes under one with-fake-gpu. Callers hold the lock.
#pragma once

#include <cstdint>

namespace fake_gpu {

std::int64_t free_bytes(int device);
/// False, and nothing is taken, if the device has less than that free.
bool take_bytes(int device, std::int64_t bytes);
void return_bytes(int device, std::int64_t bytes);

}  // namespace fake_gpu
