// Usage: probe [BYTES [COMMAND]]
// Allocates BYTES on device 0, describes the devices, and runs COMMAND while it holds the memory.
// It never frees it, like a process that has died.
#include <cuda_runtime.h>
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fmt::print("{}\n", cudaGetErrorName(status));
  std::exit(3);
}

void describe(int device) {
  cudaDeviceProp properties{};
  int multiprocessors = 0;
  int peer = 0;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaSetDevice(device));
  check(cudaGetDeviceProperties(&properties, device));
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  check(cudaDeviceCanAccessPeer(&peer, device, 0));
  check(cudaMemGetInfo(&free, &total));
  fmt::print("{} [{}]: {} SMs, peer {}, {} of {} free\n", properties.name,
             std::string(properties.uuid.bytes, sizeof(properties.uuid.bytes)), multiprocessors,
             peer, free, total);
}

}  // namespace

int main(int argc, char** argv) {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  void* memory = nullptr;
  if (argc > 1) check(cudaMalloc(&memory, std::stoul(argv[1])));
  for (int device = 0; device < count; ++device) describe(device);
  std::fflush(stdout);
  return argc > 2 && std::system(argv[2]) != 0 ? 1 : 0;
}
