#include <sys/resource.h>

#include <cmath>

#include "self-tests/kernels.hpp"
#include "self-tests/support.hpp"

namespace {

constexpr std::size_t mebibyte = 1 << 20;

std::size_t free_mebibytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  OK(cudaMemGetInfo(&free, &total));
  return free / mebibyte;
}

long page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

}  // namespace

TEST_CASE_METHOD(Gpu, "host code cannot touch device memory") {
  double* values = upload<double>({1, 2});
  const auto touch = [&] { static_cast<volatile double*>(values)[1] = 3; };
  const char* message = "host code touched device memory: byte 8 of the 16";
  check_violation(message, touch);
  add_indices(nullptr, values, 2);
  OK(cudaDeviceSynchronize());
  check_violation(message, touch);
  const Gate gate(new_stream());
  gate.wait_until_reached();
  check_violation(message, touch);
}

TEST_CASE_METHOD(Gpu, "fresh memory is poisoned without being touched") {
  const long faults_before = page_faults();
  const std::size_t count = 1000 * mebibyte / sizeof(float);
  auto* values = device_array<float>(count);
  CHECK(std::isnan(download(values + count - 1, 1)[0]));
  CHECK(page_faults() - faults_before < 25000);  // A tenth of its pages.
}

TEST_CASE_METHOD(Gpu, "each device's memory is limited") {
  void* first = nullptr;
  void* second = nullptr;
  OK(cudaMalloc(&first, 600 * mebibyte));
  CHECK(free_mebibytes() == 424);
  CHECK(cudaMalloc(&second, 600 * mebibyte) == cudaErrorMemoryAllocation);
  OK(cudaSetDevice(1));
  CHECK(free_mebibytes() == 1024);
  OK(cudaSetDevice(0));
  CHECK(cudaFree(static_cast<char*>(first) + 256) == cudaErrorInvalidValue);
  OK(cudaFree(first));
  CHECK(cudaFree(first) == cudaErrorInvalidValue);
  control.set_used_bytes(24 * mebibyte);
  CHECK(free_mebibytes() == 1000);
  CHECK(control.counters(0).peak_device_bytes == 600 * mebibyte);
}

TEST_CASE_METHOD(Gpu, "host memory is registered once and outlives its copies") {
  std::vector<double> host(100);
  double* device = device_array(100);
  cudaStream_t stream = new_stream();
  OK(cudaHostRegister(&host[10], 80, cudaHostRegisterPortable));
  CHECK(cudaHostRegister(&host[0], 88, 0) == cudaErrorHostMemoryAlreadyRegistered);
  CHECK(cudaHostRegister(&host[19], 8, 0) == cudaErrorHostMemoryAlreadyRegistered);
  CHECK(cudaMemcpyAsync(device, &host[10], 88, to_device, stream) == cudaErrorInvalidValue);
  OK(cudaMemcpyAsync(device, &host[10], 80, to_device, stream));
  check_violation("cudaHostUnregister releases", [&] { cudaHostUnregister(&host[10]); });
  double* pinned = pinned_array(1);
  OK(cudaMemcpyAsync(pinned, device, 8, to_host, stream));
  check_violation("cudaFreeHost releases", [&] { cudaFreeHost(pinned); });
  OK(cudaStreamSynchronize(stream));
  OK(cudaHostUnregister(&host[10]));
  CHECK(cudaHostUnregister(&host[10]) == cudaErrorHostMemoryNotRegistered);
}

TEST_CASE_METHOD(Gpu, "a pinned copy happens late and a pageable source is read at once") {
  double* device = device_array(2);
  double* pinned = pinned_array(2);
  cudaStream_t stream = new_stream();
  double pageable = 1;
  pinned[0] = pinned[1] = 1;
  Gate gate(stream);
  OK(cudaMemcpyAsync(device, &pageable, 8, to_device, stream));
  OK(cudaMemcpyAsync(device + 1, pinned, 8, to_device, stream));
  OK(cudaMemcpyAsync(pinned + 1, device + 1, 8, to_host, stream));
  pageable = pinned[0] = 2;
  CHECK(pinned[1] == 1);
  gate.open();
  OK(cudaMemcpyAsync(&pageable, device, 8, to_host, stream));
  CHECK(pageable == 1);
  CHECK(pinned[1] == 2);
  CHECK(control.totals().pageable_copies == 2);
}

TEST_CASE_METHOD(Gpu, "strided and peer copies move the right bytes and are counted") {
  const std::vector<double> host{1, 2, 0, 3, 4, 0};
  double* first = device_array(4);
  OK(cudaMemcpy2DAsync(first, 16, host.data(), 24, 16, 2, to_device, nullptr));
  OK(cudaDeviceSynchronize());
  OK(cudaSetDevice(1));
  double* second = device_array(4);
  OK(cudaMemcpyPeerAsync(second, 1, first, 0, 32, new_stream()));
  CHECK(download(second, 4) == std::vector<double>{1, 2, 3, 4});
  CHECK(control.counters(0).bytes_to_device == 32);
  CHECK(control.counters(1).copies_to_device == 0);
  CHECK(control.counters(1).copies_device_to_device == 1);
  CHECK(control.counters(1).bytes_to_host == 32);
  CHECK(control.counters(1).streams_used == 2);
  CHECK(control.totals().live_allocations == 2);
}

TEST_CASE_METHOD(Gpu, "a copy checks its bounds and pitches and kind and devices") {
  double* device = device_array(8);
  double* host = pinned_array(16);
  CHECK(cudaMemcpy(device + 1, host, 64, to_device) == cudaErrorInvalidValue);
  CHECK(cudaMemcpy2DAsync(device, 8, host, 16, 16, 2, to_device) == cudaErrorInvalidPitchValue);
  CHECK(cudaMemcpy2DAsync(device, 56, host, 16, 16, 2, to_device) == cudaErrorInvalidValue);
  CHECK(cudaMemsetAsync(host, 0, 8) == cudaErrorInvalidValue);
  CHECK(cudaMemcpyPeerAsync(device, 1, device + 1, 0, 8) == cudaErrorInvalidValue);
  check_violation("not what its kind says", [&] { cudaMemcpy(device, host, 8, to_host); });
  check_violation("overlapping", [&] { cudaMemcpy(device, device + 1, 16, on_device); });
  OK(cudaSetDevice(1));
  check_violation("neither of its ends", [&] { cudaMemcpyAsync(device, host, 8, to_device); });
}
