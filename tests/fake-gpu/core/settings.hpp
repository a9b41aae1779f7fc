// The pretended machine, as tools/with-fake-gpu describes it in FAKE_GPU_* variables.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fake_gpu {

inline constexpr int max_devices = 16;

struct DeviceSettings {
  int physical_number;  ///< Its number before CUDA_VISIBLE_DEVICES is applied.
  int multiprocessors;
};

struct Settings {
  std::vector<DeviceSettings> devices;  ///< The visible ones.
  std::int64_t memory_bytes;
  std::int64_t used_bytes;  ///< Guarded by the lock.
  std::int64_t delay_us;    ///< Guarded by the lock.
  std::uint64_t seed;
  bool peer_access;
  std::string ledger_path;
  std::vector<std::string> failures;
  std::vector<std::string> ignored;
};

Settings& settings();

inline int device_count() { return static_cast<int>(settings().devices.size()); }

/// The double's state is never destroyed: static destructors of the program may still call CUDA.
template <typename State>
State& immortal() {
  static auto* const state = new State();
  return *state;
}

}  // namespace fake_gpu
