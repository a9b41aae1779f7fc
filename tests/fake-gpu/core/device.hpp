// What the double knows about each device. Callers hold the lock.
#pragma once

#include <set>

#include "control.hpp"
#include "core/guard.hpp"

namespace fake_gpu {

struct Device {
  Counters counters;  ///< Without the numbers of streams used, which are the sizes of the sets.
  std::set<int> streams_used;
  std::set<int> compute_streams_used;
  DeviceSet peers;  ///< Those whose memory it has been given access to.
};

/// These refuse the call if there is no such device.
void require_device(int device);
Device& device_state(int device);

inline Counters& counters_of(int device) { return device_state(device).counters; }

/// The calling thread's device.
int& current_device();

/// The devices whose memory a kernel on `device` may touch.
inline DeviceSet reachable_from(int device) {
  return DeviceSet(device_state(device).peers).set(device);
}

}  // namespace fake_gpu
