// What the double's own tests share. They run on two devices of 1 GiB.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <catch2/catch.hpp>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "control.hpp"

/// For the status of any of the three libraries.
#define OK(call) REQUIRE(static_cast<int>(call) == 0)

inline constexpr auto to_device = cudaMemcpyHostToDevice;
inline constexpr auto to_host = cudaMemcpyDeviceToHost;
inline constexpr auto on_device = cudaMemcpyDeviceToDevice;

/// Runs `action` in another process, which repeats this test case up to here, and checks that it
/// dies with `message` and a seed.
void check_violation(const std::string& message, const std::function<void()>& action);

/// The fixture. It frees what it has handed out, and leaves the double as it found it.
class Gpu {
 public:
  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  template <typename T = double>
  T* device_array(std::size_t count) {
    return static_cast<T*>(device_bytes(count * sizeof(T)));
  }
  double* pinned_array(std::size_t count);
  cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking);
  cudaEvent_t record(cudaStream_t stream);
  cublasHandle_t new_blas(cudaStream_t stream);
  cusolverDnHandle_t new_solver(cudaStream_t stream);

  template <typename T>
  T* upload(const std::vector<T>& values) {
    T* array = device_array<T>(values.size());
    OK(cudaMemcpy(array, values.data(), values.size() * sizeof(T), to_device));
    OK(cudaDeviceSynchronize());
    return array;
  }

  template <typename T>
  static std::vector<T> download(const T* array, std::size_t count) {
    std::vector<T> values(count);
    OK(cudaDeviceSynchronize());
    OK(cudaMemcpy(values.data(), array, count * sizeof(T), to_host));
    return values;
  }

  const fake_gpu::Control& control;

 private:
  void* device_bytes(std::size_t bytes);

  std::vector<std::function<void()>> releases_;
};
