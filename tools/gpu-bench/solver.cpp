#include "solver.hpp"

#include <fmt/core.h>

namespace furl::gpu_bench {

std::shared_ptr<void> allocate_on_device(std::size_t size_bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, size_bytes), "cudaMalloc");
  return {memory, cudaFree};
}

DeviceCopies::DeviceCopies(Problem& problem, Part part) : problem_(problem), part_(part) {
  for (HostMatrix& host : problem.matrices) {
    matrices_.push_back(allocate_on_device(host.entries().size_bytes()));
  }
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  stream_.reset(stream, cudaStreamDestroy);
}

void DeviceCopies::copy_in() {
  for (std::size_t i = 0; i < matrices_.size(); ++i) {
    copy(matrix(i), problem_.matrices[i].entries().data(), cudaMemcpyHostToDevice);
  }
}

void DeviceCopies::wait() const { check(cudaStreamSynchronize(stream()), "cudaStreamSynchronize"); }

// A triangle goes as a staircase of 128 strips, which is under 1% larger.
void DeviceCopies::copy(double* to, const double* from, cudaMemcpyKind kind) {
  const Index n = order();
  const Index strip = part_ == Part::lower_triangle ? (n - 1) / 128 + 1 : n;
  const std::size_t pitch_bytes = n * sizeof(double);
  for (Index j = 0; j < n; j += strip) {
    const Index corner = j + j * n;
    check(cudaMemcpy2DAsync(to + corner, pitch_bytes, from + corner, pitch_bytes,
                            (n - j) * sizeof(double), std::min(strip, n - j), kind, stream_.get()),
          "cudaMemcpy2DAsync");
  }
}

Solver::Solver(Problem& problem, Part part)
    : DeviceCopies(problem, part), info_(allocate_on_device(sizeof(int))) {
  check(cudaMemsetAsync(info(), 0, sizeof(int), stream()), "cudaMemsetAsync");  // cuBLAS sets none.
  cublasHandle_t cublas = nullptr;
  check(cublasCreate(&cublas), "cublasCreate");
  cublas_.reset(cublas, cublasDestroy);
  check(cublasSetStream(cublas, stream()), "cublasSetStream");
  cusolverDnHandle_t handle = nullptr;
  check(cusolverDnCreate(&handle), "cusolverDnCreate");
  handle_.reset(handle, cusolverDnDestroy);
  check(cusolverDnSetStream(handle, stream()), "cusolverDnSetStream");
  cusolverDnParams_t parameters = nullptr;
  check(cusolverDnCreateParams(&parameters), "cusolverDnCreateParams");
  parameters_.reset(parameters, cusolverDnDestroyParams);
}

void Solver::check_info() const {
  wait();
  const int value = download<int>(info(), 1)[0];
  if (value != 0) throw Error(fmt::format("cuSOLVER's info is {}", value));
}

}  // namespace furl::gpu_bench
