// What a CUDA body knows as `stream`. This header needs none of CUDA's: see <furl/cuda.hpp>.
#pragma once

#include <cstddef>
#include <functional>

// NOLINTBEGIN(readability-identifier-naming): CUDA's handles point to these
struct CUstream_st;
struct cublasContext;
struct cusolverDnContext;
// NOLINTEND(readability-identifier-naming)

namespace furl {

/// The stream on which a body enqueues its work. The task is complete when that work is, so the
/// body must not wait for it. The stream's device is the calling thread's current one. All that
/// it gives out is borrowed for this task alone.
class CudaStream {
 public:
  /// The cudaStream_t.
  [[nodiscard]] virtual CUstream_st* handle() const = 0;
  operator CUstream_st*() const { return handle(); }

  /// Handles that are set to this stream, with scalars in host memory. Leave them so.
  [[nodiscard]] virtual cublasContext* cublas() const = 0;
  [[nodiscard]] virtual cusolverDnContext* cusolver() const = 0;

  /// Which of this rank's GPUs it is, from 0.
  [[nodiscard]] virtual int gpu() const = 0;

  /// Uninitialised device memory, aligned to 256 bytes. Each call gives another block.
  virtual void* workspace(std::size_t size_bytes) = 0;

  /// A zero in device memory, such as cuSOLVER wants for devInfo. `report` gets its value on the
  /// host when the task's work is done, before any successor starts. It outlives the body, so it
  /// must not refer to the body's locals.
  virtual int* info(std::function<void(int)> report) = 0;

 protected:
  ~CudaStream() = default;
};

}  // namespace furl
