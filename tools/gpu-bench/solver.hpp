// cuSOLVER as a careful user would call it: a matrix on the device, a stream and a handle.
#pragma once

#include <memory>

#include <furl/cuda.hpp>

#include "host_matrix.hpp"

namespace furl::gpu_bench {

/// What a routine reads and writes of its matrix.
enum class Part { lower_triangle, whole_square };

std::shared_ptr<void> allocate_on_device(std::size_t size_bytes);

class Solver {
 public:
  /// `host` is in LAPACK's layout, and outlives this.
  Solver(HostMatrix& host, Part part);

  [[nodiscard]] Index order() const { return host_.order(); }
  [[nodiscard]] cusolverDnHandle_t handle() const { return handle_.get(); }
  [[nodiscard]] cusolverDnParams_t parameters() const { return parameters_.get(); }
  /// These two are on the device. The matrix's leading dimension is its order.
  [[nodiscard]] double* matrix() const { return static_cast<double*>(matrix_.get()); }
  [[nodiscard]] int* info() const { return static_cast<int*>(info_.get()); }

  /// These two only enqueue their copies.
  void copy_in() { copy(matrix(), host_.entries().data(), cudaMemcpyHostToDevice); }
  void copy_out() { copy(host_.entries().data(), matrix(), cudaMemcpyDeviceToHost); }
  void wait();
  /// Waits, and throws unless the last routine's info is 0.
  void check_info();

 private:
  void copy(double* to, const double* from, cudaMemcpyKind kind);

  HostMatrix& host_;
  Part part_;
  std::shared_ptr<void> matrix_;
  std::shared_ptr<void> info_;
  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<cusolverDnContext> handle_;
  std::shared_ptr<cusolverDnParams> parameters_;
};

}  // namespace furl::gpu_bench
