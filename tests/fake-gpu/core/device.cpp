#include "core/device.hpp"

#include <array>

#include "core/report.hpp"

namespace fake_gpu {

void require_device(int device) {
  if (device < 0 || device >= device_count()) throw Refusal{cudaErrorInvalidDevice};
}

Device& device_state(int device) {
  require_device(device);
  return immortal<std::array<Device, max_devices>>()[device];
}

int& current_device() {
  thread_local int device = 0;
  return device;
}

}  // namespace fake_gpu
