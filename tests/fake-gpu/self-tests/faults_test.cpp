#include <thread>

#include "self-tests/kernels.hpp"
#include "self-tests/support.hpp"

TEST_CASE_METHOD(Gpu, "the chosen call fails and no other") {
  double* device = device_array(1);
  control.fail("cudaMemsetAsync:2");
  OK(cudaMemsetAsync(device, 0, 8));
  CHECK(cudaMemsetAsync(device, 0, 8) == cudaErrorInvalidValue);
  OK(cudaMemsetAsync(device, 0, 8));
  CHECK(control.calls("cudaMemsetAsync") == 3);

  control.fail("cublasDscal:every");
  const double two = 2;
  cublasHandle_t blas = new_blas(nullptr);
  CHECK(cublasDscal(blas, 1, &two, device, 1) == CUBLAS_STATUS_EXECUTION_FAILED);
  CHECK(cublasDscal(blas, 1, &two, device, 1) == CUBLAS_STATUS_EXECUTION_FAILED);

  control.fail("cusolverDnCreate");
  cusolverDnHandle_t solver = nullptr;
  CHECK(cusolverDnCreate(&solver) == CUSOLVER_STATUS_ALLOC_FAILED);
}

TEST_CASE_METHOD(Gpu, "the last error and the current device belong to a thread") {
  OK(cudaSetDevice(1));
  CHECK(cudaSetDevice(2) == cudaErrorInvalidDevice);
  cudaError_t error_elsewhere = cudaErrorUnknown;
  int device_elsewhere = -1;
  std::thread([&] {
    error_elsewhere = cudaGetLastError();
    cudaGetDevice(&device_elsewhere);
  }).join();
  CHECK(error_elsewhere == cudaSuccess);
  CHECK(device_elsewhere == 0);
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetErrorName(cudaGetLastError()) == std::string("cudaErrorInvalidDevice"));
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE_METHOD(Gpu, "an asynchronous failure shows late and sticks") {
  void* device = nullptr;
  OK(cudaMalloc(&device, 8));
  cudaStream_t stream = new_stream();
  Gate gate(stream);
  control.fail("async:2");
  OK(cudaMemsetAsync(device, 0, 8, stream));
  OK(cudaMemsetAsync(device, 0, 8, stream));
  cudaEvent_t event = record(stream);
  gate.open();
  CHECK(cudaEventSynchronize(event) == cudaErrorIllegalAddress);
  CHECK(cudaEventQuery(event) == cudaErrorIllegalAddress);
  cudaGetLastError();
  CHECK(cudaGetLastError() == cudaErrorIllegalAddress);
  CHECK(cudaFree(device) == cudaErrorIllegalAddress);
  CHECK(control.totals().live_allocations == 0);
  control.repair();
  OK(cudaEventQuery(event));
}

TEST_CASE_METHOD(Gpu, "the chosen write-back is dropped and small copies do not count") {
  double* device = upload(std::vector<double>(9, 1));
  control.ignore("write-back:2");
  CHECK(download(device, 9)[0] == 1);
  CHECK(download(device, 8)[0] == 1);
  CHECK(download(device, 9)[0] == 0);
  CHECK(download(device, 9)[0] == 1);
}

TEST_CASE("the counters show what is alive") {
  const auto live = [] {
    const auto all = fake_gpu::control()->totals();
    return std::vector{all.live_allocations, all.live_host_allocations, all.live_streams,
                       all.live_events, all.live_handles};
  };
  {
    Gpu gpu;
    gpu.device_array(1);
    gpu.pinned_array(1);
    gpu.record(gpu.new_stream());
    gpu.new_blas(nullptr);
    gpu.new_solver(nullptr);
    CHECK(live() == std::vector<std::int64_t>{1, 1, 1, 1, 2});
  }
  CHECK(live() == std::vector<std::int64_t>(5, 0));
}
