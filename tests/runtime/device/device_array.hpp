// A program's own memory on a GPU.
#pragma once

#include <memory>
#include <vector>

#include <furl/cuda.hpp>
#include <furl/furl.hpp>

/// Making one makes that GPU the thread's current device.
template <typename T>
class DeviceArray {
 public:
  DeviceArray(const furl::Context& context, furl::Index size, int gpu = 0)
      : size_(static_cast<std::size_t>(size)) {
    furl::check(cudaSetDevice(furl::cuda_device(context, gpu)), "cudaSetDevice");
    void* memory = nullptr;
    furl::check(cudaMalloc(&memory, size_ * sizeof(T)), "cudaMalloc");
    data_.reset(static_cast<T*>(memory));
  }

  void fill_with_nan() const {
    furl::check(cudaMemset(data(), 0xff, size_ * sizeof(T)), "cudaMemset");
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] furl::DeviceMemory<T> memory() const { return {data(), size_}; }

  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> entries(size_);
    furl::check(cudaMemcpy(entries.data(), data(), size_ * sizeof(T), cudaMemcpyDeviceToHost),
                "cudaMemcpy");
    return entries;
  }

 private:
  static void free(T* data) {
    cudaDeviceSynchronize();
    cudaFree(data);
  }

  std::size_t size_;
  std::unique_ptr<T, void (*)(T*)> data_{nullptr, free};
};
