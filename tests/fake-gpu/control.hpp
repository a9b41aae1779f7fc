// Lets a test steer the CUDA test double and read its counters. Needs no CUDA header or library.
#pragma once

#include <dlfcn.h>

#include <cstdint>

namespace fake_gpu {

/// What this process has asked of one device. Work is counted when it is enqueued.
struct Counters {
  std::int64_t copies_to_device = 0;
  std::int64_t bytes_to_device = 0;
  std::int64_t copies_to_host = 0;
  std::int64_t bytes_to_host = 0;
  std::int64_t copies_device_to_device = 0;  ///< Counted at the destination.
  std::int64_t bytes_device_to_device = 0;
  std::int64_t pageable_copies = 0;
  std::int64_t kernels = 0;
  std::int64_t library_calls = 0;
  std::int64_t blas_calls_without_workspace = 0;
  std::int64_t streams_used = 0;
  std::int64_t compute_streams_used = 0;  ///< Those given a kernel or a library call.
  std::int64_t peak_device_bytes = 0;

  // These describe the present, so reset_counters() leaves them alone.
  std::int64_t live_device_bytes = 0;
  std::int64_t live_allocations = 0;
  std::int64_t live_host_allocations = 0;
  std::int64_t live_registered_ranges = 0;
  std::int64_t live_streams = 0;
  std::int64_t live_events = 0;
  std::int64_t live_handles = 0;
};

/// Any thread may call these. Devices have the numbers that cudaSetDevice takes.
struct Control {
  Counters (*counters)(int device);
  /// The sum over all devices.
  Counters (*totals)();
  /// How often a function, such as "cublasDgemm", was called.
  std::int64_t (*calls)(const char* function);
  void (*reset_counters)();

  /// As `with-fake-gpu --fail` and `--ignore`, with calls counted from now.
  void (*fail)(const char* what);
  void (*ignore)(const char* what);
  /// Waits for all streams, then undoes fail() and ignore() and clears a sticky error.
  void (*repair)();

  /// As `--used-bytes` and `--delay-us`, for this process only.
  void (*set_used_bytes)(std::int64_t bytes);
  void (*set_delay_us)(std::int64_t most);
};

/// Null unless the process runs on the double.
inline const Control* control() {
  // By name, because a back end that is loaded on demand keeps CUDA out of the global scope.
  static void* const library = dlopen("libcudart.so.13", RTLD_LAZY);
  if (library == nullptr) return nullptr;
  return static_cast<const Control*>(dlsym(library, "fake_gpu_control"));
}

}  // namespace fake_gpu
