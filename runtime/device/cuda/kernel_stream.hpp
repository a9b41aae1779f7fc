// A stream for kernels, with the handles and memory that bodies on it use in turn.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "device/cuda/resources.hpp"

namespace furl::device::cuda {

/// Used by one thread, with its device current.
class KernelStream {
 public:
  KernelStream(int gpu, Events& events, bool takes_precedence, std::size_t cublas_bytes);

  std::unique_ptr<Launch> launch();

 private:
  class Turn;
  static constexpr std::size_t infos_per_launch = 64;

  struct Workspace {
    DeviceMemory memory;
    std::size_t size_bytes = 0;
  };
  /// For a task's `nth` request. The stream orders the tasks that use it in turn.
  void* workspace(std::size_t nth, std::size_t size_bytes);

  int gpu_;
  Events& events_;
  Owned<CUstream_st> stream_;
  DeviceMemory cublas_workspace_;
  Owned<cublasContext> cublas_;
  Owned<cusolverDnContext> cusolver_;
  std::vector<Workspace> workspaces_;
  DeviceMemory infos_;
  std::shared_ptr<void> infos_on_host_;
  std::size_t launches_ = 0;
};

}  // namespace furl::device::cuda
