// cuSOLVER and cuBLAS as a careful user would call them: matrices on the device, a stream and
// handles.
#pragma once

#include <limits>
#include <memory>
#include <vector>

#include <furl/cuda.hpp>

#include "problem.hpp"

namespace furl::gpu_bench {

/// What a routine reads and writes of its matrices.
enum class Part { lower_triangle, whole_square };

std::shared_ptr<void> allocate_on_device(std::size_t size_bytes);

/// The work that wrote the entries has ended.
template <typename T>
std::vector<T> download(const void* entries, Index count) {
  std::vector<T> values(count);
  check(cudaMemcpy(values.data(), entries, count * sizeof(T), cudaMemcpyDeviceToHost),
        "cudaMemcpy");
  return values;
}

/// A problem's matrices on the device.
class DeviceCopies {
 public:
  /// `problem` is in LAPACK's layout, and outlives this.
  DeviceCopies(Problem& problem, Part part);

  [[nodiscard]] Index order() const { return problem_.order(); }
  /// Its leading dimension is its order.
  [[nodiscard]] double* matrix(std::size_t nth = 0) const {
    return static_cast<double*>(matrices_[nth].get());
  }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  /// These two only enqueue their copies: of every matrix, and of the result.
  void copy_in();
  void copy_out() { copy(problem_.result().entries().data(), matrix(), cudaMemcpyDeviceToHost); }
  void wait() const;

 private:
  void copy(double* to, const double* from, cudaMemcpyKind kind);

  Problem& problem_;
  Part part_;
  std::vector<std::shared_ptr<void>> matrices_;
  std::shared_ptr<CUstream_st> stream_;
};

class Solver : public DeviceCopies {
 public:
  Solver(Problem& problem, Part part);

  [[nodiscard]] cublasHandle_t cublas() const { return cublas_.get(); }
  [[nodiscard]] cusolverDnHandle_t handle() const { return handle_.get(); }
  [[nodiscard]] cusolverDnParams_t parameters() const { return parameters_.get(); }
  /// On the device.
  [[nodiscard]] int* info() const { return static_cast<int*>(info_.get()); }
  /// Whether cuSOLVER's older interface can count the entries.
  [[nodiscard]] bool fits_32_bits() const {
    return order() * order() <= std::numeric_limits<int>::max();
  }

  /// Waits, and throws unless the last routine's info is 0.
  void check_info() const;

 private:
  std::shared_ptr<void> info_;
  std::shared_ptr<cublasContext> cublas_;
  std::shared_ptr<cusolverDnContext> handle_;
  std::shared_ptr<cusolverDnParams> parameters_;
};

/// For cuSOLVER's generic interface: ask for the sizes, and then allocate. Copies share the memory.
struct Workspace {
  void allocate() {
    on_device = allocate_on_device(device_bytes);
    on_host = std::make_shared<std::vector<std::byte>>(host_bytes);
  }

  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  std::shared_ptr<void> on_device;
  std::shared_ptr<std::vector<std::byte>> on_host;
};

}  // namespace furl::gpu_bench
