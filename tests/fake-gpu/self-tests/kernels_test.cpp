#include "self-tests/kernels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "self-tests/support.hpp"

TEST_CASE_METHOD(Gpu, "the launcher's kernel runs each index once on device memory") {
  const int count = GENERATE(1, 2, 30000);
  std::vector<double> expected(count, 1);
  double* values = upload(expected);
  add_indices(new_stream(), values, count);
  std::iota(expected.begin(), expected.end(), 1);
  CHECK(download(values, count) == expected);
  CHECK(control.counters(0).kernels == 1);
}

TEST_CASE_METHOD(Gpu, "a kernel's indices run out of order") {
  std::vector<int> first(1009);
  std::vector<int> second(1009);
  list_indices(nullptr, first.data(), 1009);
  list_indices(nullptr, second.data(), 1009);
  CHECK_FALSE((std::ranges::is_sorted(first) && std::ranges::is_sorted(second)));
}

TEST_CASE_METHOD(Gpu, "a kernel finds poison in fresh memory") {
  double* values = device_array(100000);
  add_indices(nullptr, values + 50000, 1);
  CHECK(std::isnan(download(values + 50000, 1)[0]));
}

TEST_CASE_METHOD(Gpu, "kernels on several streams share an allocation") {
  constexpr int streams = 4;
  constexpr int rounds = 50;
  constexpr std::size_t count = 3000;
  double* values = upload(std::vector<double>(streams * count));
  for (int part = 0; part < streams; ++part) {
    cudaStream_t stream = new_stream();
    for (int round = 0; round < rounds; ++round) add_indices(stream, values + part * count, count);
  }
  const auto result = download(values, streams * count);
  const std::size_t sum = count * (count - 1) / 2 * streams * rounds;
  CHECK(std::reduce(result.begin(), result.end()) == sum);
}

TEST_CASE_METHOD(Gpu, "another kernel runs through its stand-in or is refused") {
  double* values = upload<double>({1, 2, 3, 4});
  OK(scale(new_stream(), 2, 2, values, 10));
  CHECK(download(values, 4) == std::vector<double>{10, 20, 30, 40});
  CHECK(launch_without_stand_in() == cudaErrorInvalidDeviceFunction);
}

TEST_CASE_METHOD(Gpu, "a launch needs a possible shape and a stream of the current device") {
  double* values = device_array(4);
  CHECK(scale(nullptr, 0, 1, values, 1) == cudaErrorInvalidConfiguration);
  CHECK(scale(nullptr, 1, {64, 32}, values, 1) == cudaErrorInvalidConfiguration);
  cudaStream_t stream = new_stream();
  OK(cudaSetDevice(1));
  CHECK(scale(stream, 1, 1, values, 1) == cudaErrorInvalidResourceHandle);
}

TEST_CASE_METHOD(Gpu, "a kernel is kept within the memory that it may touch") {
  double* values = device_array(8192);
  check_violation("a kernel ran past the end", [&] {
    add_indices(nullptr, values, 8193);
    cudaDeviceSynchronize();
  });
  const auto from_other_device = [&] {
    add_indices(nullptr, values, 1);
    OK(cudaDeviceSynchronize());
  };
  OK(cudaSetDevice(1));
  check_violation("another device's memory", from_other_device);
  OK(cudaDeviceEnablePeerAccess(0, 0));
  CHECK(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
  cudaGetLastError();
  from_other_device();
}
