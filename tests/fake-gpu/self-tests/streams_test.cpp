#include <chrono>
#include <thread>

#include "self-tests/kernels.hpp"
#include "self-tests/support.hpp"

namespace {

/// A write on one stream, with an event after it, and a read of the same bytes for another.
struct WriteThenRead : Gpu {
  WriteThenRead() {
    OK(cudaMemsetAsync(device, 0, 128, writer));
    written = record(writer);
  }

  cudaError_t read() { return cudaMemcpyAsync(host, device, 128, to_host, reader); }

  void poll() {
    while (cudaEventQuery(written) == cudaErrorNotReady) std::this_thread::yield();
  }

  double* device = device_array(16);
  double* host = pinned_array(16);
  cudaStream_t writer = new_stream();
  cudaStream_t reader = new_stream();
  cudaEvent_t written = nullptr;
};

}  // namespace

TEST_CASE_METHOD(Gpu, "a stream waits for an event while the host goes on") {
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  double* host = pinned_array(1);
  double* device = upload<double>({7});
  *host = 0;
  Gate gate(first);
  cudaEvent_t event = record(first);
  OK(cudaStreamWaitEvent(second, event));
  OK(cudaMemcpyAsync(host, device, 8, to_host, second));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  CHECK(cudaEventQuery(event) == cudaErrorNotReady);
  CHECK(cudaStreamQuery(second) == cudaErrorNotReady);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(*host == 0);
  gate.open();
  OK(cudaStreamSynchronize(second));
  OK(cudaEventQuery(event));
  CHECK(*host == 7);
}

TEST_CASE_METHOD(WriteThenRead, "unordered accesses are a race however long ago the first ran") {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  check_violation("cudaMemsetAsync (call 1) on stream", [&] { read(); });
}

TEST_CASE_METHOD(WriteThenRead, "events and the host order accesses") {
  SECTION("a wait") { OK(cudaStreamWaitEvent(reader, written)); }
  SECTION("a chain of waits") {
    cudaStream_t between = new_stream();
    OK(cudaStreamWaitEvent(between, written));
    OK(cudaStreamWaitEvent(reader, record(between)));
  }
  SECTION("a query by another thread") {
    std::thread([this] { poll(); }).join();
  }
  SECTION("synchronising the event") { OK(cudaEventSynchronize(written)); }
  SECTION("synchronising the stream") { OK(cudaStreamSynchronize(writer)); }
  SECTION("synchronising the device") { OK(cudaDeviceSynchronize()); }
  OK(read());
  OK(cudaStreamSynchronize(reader));
  CHECK(host[15] == 0);
}

TEST_CASE_METHOD(WriteThenRead, "an event orders only what came before it") {
  OK(cudaStreamWaitEvent(reader, written));
  OK(read());
  OK(cudaMemcpyAsync(pinned_array(1), device, 8, to_host, writer));
  check_violation("race", [&] { cudaMemsetAsync(device + 15, 0, 1, writer); });
}

TEST_CASE_METHOD(WriteThenRead, "ignoring waits or queries exposes the race") {
  check_violation("race", [&] {
    control.ignore("event-waits");
    cudaStreamWaitEvent(reader, written);
    read();
  });
  check_violation("race", [&] {
    control.ignore("event-queries");
    poll();
    read();
  });
}

TEST_CASE_METHOD(Gpu, "the default stream is ordered with blocking streams only") {
  double* device = device_array(1);
  cudaStream_t blocking = new_stream(cudaStreamDefault);
  for (cudaStream_t stream : {blocking, cudaStream_t{}, blocking}) {
    OK(cudaMemsetAsync(device, 0, 8, stream));
  }
  OK(cudaDeviceSynchronize());
  const double pageable = 1;
  OK(cudaMemcpy(device, &pageable, 8, to_device));
  check_violation("race", [&] { cudaMemsetAsync(device, 0, 8, new_stream()); });
}

TEST_CASE_METHOD(Gpu, "interleaved blocks of a matrix race only if they share a byte") {
  double* matrix = device_array(100);
  double* host = pinned_array(100);
  const auto write_rows = [&](int first, std::size_t rows) {
    return cudaMemcpy2DAsync(matrix + first, 80, host, 80, rows * 8, 10, to_device, new_stream());
  };
  OK(write_rows(0, 3));
  OK(write_rows(6, 4));
  check_violation("race", [&] { write_rows(3, 4); });
  check_violation("race", [&] { cudaMemsetAsync(matrix + 92, 0, 8, new_stream()); });
  OK(write_rows(3, 3));
}

// Comparing each with all the others would take minutes, and the test's time limit would end it.
TEST_CASE_METHOD(Gpu, "a race is found among 100000 unordered operations") {
  constexpr int count = 100000;
  double* device = device_array(count);
  const std::vector streams{new_stream(), new_stream()};
  control.set_delay_us(0);
  int failures = 0;
  for (int i = 0; i < count; ++i) {
    if (cudaMemsetAsync(device + i, 0, 8, streams[i % 2]) != cudaSuccess) ++failures;
  }
  CHECK(failures == 0);
  check_violation("race", [&] { cudaMemsetAsync(device + 4, 0, 8, streams[1]); });
  OK(cudaDeviceSynchronize());
  control.set_delay_us(200);
}

TEST_CASE_METHOD(Gpu, "streams and events must be alive and of one device") {
  cudaStream_t stream = new_stream();
  cudaEvent_t event = record(stream);
  check_violation("a stream that was destroyed", [&] {
    cudaStreamDestroy(stream);
    cudaStreamQuery(stream);
  });
  check_violation("an event that was destroyed", [&] {
    cudaEventDestroy(event);
    cudaEventQuery(event);
  });
  OK(cudaSetDevice(1));
  CHECK(cudaEventRecord(event, new_stream()) == cudaErrorInvalidResourceHandle);
  OK(cudaStreamWaitEvent(new_stream(), event));
}
