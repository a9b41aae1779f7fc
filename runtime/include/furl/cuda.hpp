// For CUDA bodies and their kernels: CUDA's headers, checked calls, and a kernel launcher.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <string>
#include <type_traits>

#include <furl/cuda_stream.hpp>
#include <furl/detail/kernel_call.hpp>
#include <furl/error.hpp>

namespace furl {

/// Each throws an Error that names `call` and the status, unless that is success.
inline void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next task's launch would be blamed for it.
  throw Error(std::string(call) + " failed with " + cudaGetErrorName(status) + " (" +
              cudaGetErrorString(status) + ")");
}

inline void check(cublasStatus_t status, const char* call) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw Error(std::string(call) + " failed with " + cublasGetStatusName(status));
}

inline void check(cusolverStatus_t status, const char* call) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw Error(std::string(call) + " failed with cuSOLVER status " + std::to_string(status));
}

/// Enqueues `function(i)` for each i from 0 to `count - 1`, in any order and at once. Its call
/// operator is const and `__host__ __device__`. Only nvcc can instantiate this.
template <typename F>
void launch(cudaStream_t stream, Index count, const F& function);

#ifdef __CUDACC__

namespace detail {

template <typename F>
__global__ void for_each_index(KernelCall call, F function) {
  const Index threads = Index{gridDim.x} * blockDim.x;
  for (Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x; i < call.count; i += threads) {
    function(i);
  }
}

template <typename F>
void call_on_host(const void* function, Index index) {
  (*static_cast<const F*>(function))(index);
}

}  // namespace detail

template <typename F>
void launch(cudaStream_t stream, Index count, const F& function) {
  static_assert(std::is_trivially_copyable_v<F>, "a kernel's arguments travel as bytes");
  if (count <= 0) return;
  constexpr unsigned block_threads = 256;
  constexpr Index most_blocks = 1 << 16;
  const Index blocks = (count - 1) / block_threads + 1;
  const auto grid = static_cast<unsigned>(blocks < most_blocks ? blocks : most_blocks);
  const detail::KernelCall call{count, sizeof(F), &detail::call_on_host<F>};
  detail::for_each_index<F><<<grid, block_threads, 0, stream>>>(call, function);
  check(cudaGetLastError(), "launching a kernel");
}

#endif

}  // namespace furl
