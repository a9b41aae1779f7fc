#include "solver.hpp"

#include <fmt/core.h>

namespace furl::gpu_bench {

std::shared_ptr<void> allocate_on_device(std::size_t size_bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, size_bytes), "cudaMalloc");
  return {memory, cudaFree};
}

Solver::Solver(HostMatrix& host, Part part)
    : host_(host),
      part_(part),
      matrix_(allocate_on_device(host.entries().size_bytes())),
      info_(allocate_on_device(sizeof(int))) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  stream_.reset(stream, cudaStreamDestroy);
  cusolverDnHandle_t handle = nullptr;
  check(cusolverDnCreate(&handle), "cusolverDnCreate");
  handle_.reset(handle, cusolverDnDestroy);
  check(cusolverDnSetStream(handle, stream), "cusolverDnSetStream");
  cusolverDnParams_t parameters = nullptr;
  check(cusolverDnCreateParams(&parameters), "cusolverDnCreateParams");
  parameters_.reset(parameters, cusolverDnDestroyParams);
}

void Solver::wait() { check(cudaStreamSynchronize(stream_.get()), "cudaStreamSynchronize"); }

void Solver::check_info() {
  wait();
  int value = 0;
  check(cudaMemcpy(&value, info(), sizeof(int), cudaMemcpyDeviceToHost), "cudaMemcpy");
  if (value != 0) throw Error(fmt::format("cuSOLVER's info is {}", value));
}

// A triangle goes as a staircase of 128 strips, which is under 1% larger.
void Solver::copy(double* to, const double* from, cudaMemcpyKind kind) {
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

}  // namespace furl::gpu_bench
