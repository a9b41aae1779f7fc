// Kernels for the double's own tests, so that only one small file needs nvcc.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <memory>

/// Through furl::launch: values[i] += i.
void add_indices(cudaStream_t stream, double* values, int count);
/// Through furl::launch: writes the indices to `order`, in host memory, as they run.
void list_indices(cudaStream_t stream, int* order, int count);

/// A plain kernel with a stand-in, and one without. They return the status of the launch.
cudaError_t scale(cudaStream_t stream, dim3 grid, dim3 block, double* values, double factor);
cudaError_t launch_without_stand_in();

/// Keeps a kernel running on a stream until it is opened, or destroyed.
class Gate {
 public:
  explicit Gate(cudaStream_t stream);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  void wait_until_reached() const;
  void open() { state_->open = true; }

  struct State {
    std::atomic<bool> reached = false;
    std::atomic<bool> open = false;
  };

 private:
  std::shared_ptr<State> state_ = std::make_shared<State>();
};
