#include "self-tests/support.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr const char* chosen_variable = "FAKE_GPU_TEST_VIOLATION";

int violations_so_far = 0;

const fake_gpu::Control& required_control() {
  REQUIRE(fake_gpu::control() != nullptr);
  return *fake_gpu::control();
}

}  // namespace

void check_violation(const std::string& message, const std::function<void()>& action) {
  const int number = violations_so_far++;
  if (const char* chosen = std::getenv(chosen_variable)) {
    if (std::to_string(number) != chosen) return;
    action();
    std::_Exit(0);
  }
  const auto command =
      fmt::format("ulimit -c 0; {}={} exec /proc/{}/exe \"{}\" 2>&1", chosen_variable, number,
                  getpid(), Catch::getResultCapture().getCurrentTestName());
  FILE* child = popen(command.c_str(), "r");
  REQUIRE(child != nullptr);
  std::string output;
  for (int letter = 0; (letter = std::fgetc(child)) != EOF;) output += static_cast<char>(letter);
  CHECK(pclose(child) != 0);
  CHECK_THAT(output, Catch::Contains("fake-gpu: ") && Catch::Contains(message) &&
                         Catch::Contains("(seed "));
}

Gpu::Gpu() : control(required_control()) {
  violations_so_far = 0;
  control.reset_counters();
}

Gpu::~Gpu() {
  control.repair();
  control.set_used_bytes(0);
  for (const auto& release : releases_) release();
  cudaSetDevice(0);
  cudaGetLastError();
}

void* Gpu::device_bytes(std::size_t bytes) {
  void* memory = nullptr;
  OK(cudaMalloc(&memory, bytes));
  releases_.emplace_back([=] { cudaFree(memory); });
  return memory;
}

double* Gpu::pinned_array(std::size_t count) {
  double* array = nullptr;
  OK(cudaMallocHost(&array, count * sizeof(double)));
  releases_.emplace_back([=] { cudaFreeHost(array); });
  return array;
}

cudaStream_t Gpu::new_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  releases_.emplace_back([=] { cudaStreamDestroy(stream); });
  return stream;
}

cudaEvent_t Gpu::record(cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  releases_.emplace_back([=] { cudaEventDestroy(event); });
  OK(cudaEventRecord(event, stream));
  return event;
}

cublasHandle_t Gpu::new_blas(cudaStream_t stream) {
  cublasHandle_t handle = nullptr;
  OK(cublasCreate(&handle));
  releases_.emplace_back([=] { cublasDestroy(handle); });
  OK(cublasSetStream(handle, stream));
  return handle;
}

cusolverDnHandle_t Gpu::new_solver(cudaStream_t stream) {
  cusolverDnHandle_t handle = nullptr;
  OK(cusolverDnCreate(&handle));
  releases_.emplace_back([=] { cusolverDnDestroy(handle); });
  OK(cusolverDnSetStream(handle, stream));
  return handle;
}
