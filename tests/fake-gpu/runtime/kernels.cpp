// The calls that nvcc emits to register kernels and to launch them with <<<>>>.
#include <map>
#include <vector>

#include "core/device.hpp"
#include "core/stream_table.hpp"
#include "runtime/entry.hpp"
#include "runtime/kernel_work.hpp"

using namespace fake_gpu;

namespace {

struct Kernels {
  std::map<const void*, std::string> mangled_names;  ///< By the address of the host's stub.
  std::uint64_t launches = 0;
};

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

// A stack, because evaluating a kernel's arguments may launch another.
thread_local std::vector<Configuration> configurations;

bool within(dim3 size, dim3 most) {
  return size.x >= 1 && size.y >= 1 && size.z >= 1 && size.x <= most.x && size.y <= most.y &&
         size.z <= most.z;
}

void check(const Configuration& configuration) {
  const auto& [grid, block, shared_bytes, stream] = configuration;
  if (!within(grid, {0x7fffffff, 65535, 65535}) || !within(block, {1024, 1024, 64}) ||
      block.x * block.y * block.z > 1024) {
    throw Refusal{cudaErrorInvalidConfiguration,
                  fmt::format("no device takes {}x{}x{} blocks of {}x{}x{} threads", grid.x, grid.y,
                              grid.z, block.x, block.y, block.z)};
  }
  require(shared_bytes <= 48 << 10, "{} bytes of shared memory exceed 48 KiB", shared_bytes);
  if (device_of(stream) != current_device()) {
    throw Refusal{cudaErrorInvalidResourceHandle,
                  fmt::format("the stream is of device {}, but device {} is current",
                              device_of(stream), current_device())};
  }
}

void launch(const void* stub, const Configuration& configuration, void** arguments) {
  auto& kernels = immortal<Kernels>();
  const auto name = kernels.mangled_names.find(stub);
  if (name == kernels.mangled_names.end()) {
    throw Refusal{cudaErrorInvalidDeviceFunction, "the function is not a registered kernel"};
  }
  check(configuration);
  auto work = work_of_kernel(name->second, {configuration.grid, configuration.block, arguments},
                             settings().seed + kernels.launches++);
  const auto stream = use_stream(configuration.stream);
  Device& device = device_state(stream->device());
  ++device.counters.kernels;
  device.compute_streams_used.insert(stream->number());
  Operation operation;
  operation.work = [reachable = reachable_from(stream->device()), work = std::move(work)] {
    run_with_device_access(reachable, work);
  };
  stream->enqueue(std::move(operation));
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  return runtime_call(__func__, [&] {
    launch(stub, {grid, block, shared_bytes, stream}, arguments);
  });
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): nvcc chose the names.
extern "C" {

void** __cudaRegisterFatBinary(void* binary) { return static_cast<void**>(binary); }
void __cudaRegisterFatBinaryEnd(void** /*binary*/) {}
void __cudaUnregisterFatBinary(void** /*binary*/) {}
char __cudaInitModule(void** /*binary*/) { return 1; }

// Only device code and the calls on symbols, which the double lacks, can reach such a variable.
void __cudaRegisterVar(void** /*binary*/, char* /*on_host*/, char* /*on_device*/,
                       const char* /*name*/, int /*external*/, std::size_t /*size*/,
                       int /*constant*/, int /*global*/) {}

void __cudaRegisterFunction(void** /*binary*/, const char* stub, char* /*on_device*/,
                            const char* mangled_name, int /*thread_limit*/, uint3* /*thread*/,
                            uint3* /*block*/, dim3* /*block_size*/, dim3* /*grid_size*/,
                            int* /*warp_size*/) {
  const std::lock_guard lock(the_lock());
  immortal<Kernels>().mangled_names[stub] = mangled_name;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                     cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       void* stream) {
  if (configurations.empty()) return cudaErrorMissingConfiguration;
  const Configuration& top = configurations.back();
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = top.stream;
  configurations.pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* stub) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(stub));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
