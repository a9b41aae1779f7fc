// A rank's GPUs, and the thread that drives them.
#pragma once

#include <memory>
#include <vector>

#include "core/devices.hpp"
#include "device/directory.hpp"

namespace furl::device {

std::unique_ptr<core::Devices> make_gpu_engine(core::Engine& engine, std::vector<Device> devices);

}  // namespace furl::device
