// Decides what a fault in device memory means: a kernel is let in, host code is a violation.
#pragma once

#include <bitset>
#include <functional>

#include "core/settings.hpp"

namespace fake_gpu {

using DeviceSet = std::bitset<max_devices>;

/// Puts the SIGSEGV handler in front of the present one. Catch2 replaces it around every test
/// case, so this is repeated whenever it may be needed.
void install_guard();

/// Runs a kernel on this thread, with access to the memory of the `reachable` devices.
void run_with_device_access(DeviceSet reachable, const std::function<void()>& kernel);

}  // namespace fake_gpu
