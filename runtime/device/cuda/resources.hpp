// Owners for what CUDA, cuBLAS and cuSOLVER hand out.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include <furl/cuda.hpp>

#include "device/driver.hpp"

namespace furl::device::cuda {

/// check() for destructors: warns, once.
void check_quietly(cudaError_t status, const char* call) noexcept;

/// Calls `action` with that device current, on a thread of its own. The program's threads keep
/// their current device that way: setting it back would open device 0 in every rank.
void on_device(int ordinal, const std::function<void()>& action);

struct Release {
  void operator()(CUstream_st* stream) const;
  void operator()(CUevent_st* event) const;
  void operator()(cublasContext* handle) const;
  void operator()(cusolverDnContext* handle) const;
};
struct ReleaseDeviceMemory {
  void operator()(void* memory) const { check_quietly(cudaFree(memory), "cudaFree"); }
};

template <typename T>
using Owned = std::unique_ptr<T, Release>;
using DeviceMemory = std::unique_ptr<void, ReleaseDeviceMemory>;

// All for the current device.
Owned<CUstream_st> make_stream(bool takes_precedence);
/// These two load their library when first called: 900 MB that a run without GPUs never needs.
/// The workspace may be null.
Owned<cublasContext> make_cublas(cudaStream_t stream, void* workspace, std::size_t size_bytes);
Owned<cusolverDnContext> make_cusolver(cudaStream_t stream);
DeviceMemory allocate_on_device(std::size_t size_bytes);
std::shared_ptr<void> allocate_pinned(std::size_t size_bytes);

/// One device's events, reused because making and destroying them may block. Thread-safe.
class Events {
 public:
  explicit Events(int ordinal) : ordinal_(ordinal) {}

  /// The device is current.
  std::unique_ptr<Event> record(cudaStream_t stream);
  static cudaEvent_t handle_of(Event& event);

 private:
  class Recorded;
  const int ordinal_;
  std::mutex lock_;
  std::vector<Owned<CUevent_st>> spare_;
};

}  // namespace furl::device::cuda
