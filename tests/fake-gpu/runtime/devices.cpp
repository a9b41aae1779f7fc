// Choosing and describing devices. They resemble an H100.
#include <algorithm>

#include "core/device.hpp"
#include "core/stream_table.hpp"
#include "runtime/entry.hpp"

using namespace fake_gpu;

namespace {

cudaError_t query(std::string_view name, const std::function<void()>& body) {
  return runtime_call(name, WhenRuined::succeeds, body);
}

cudaDeviceProp properties_of(int device) {
  require_device(device);
  const auto [physical_number, multiprocessors] = settings().devices[device];
  cudaDeviceProp properties{};
  fmt::format_to(properties.name, "CUDA test double {}", physical_number);
  fmt::format_to(properties.uuid.bytes, "test double {:04}", physical_number);
  properties.pciBusID = 1 + physical_number;
  properties.totalGlobalMem = settings().memory_bytes;
  properties.multiProcessorCount = multiprocessors;
  properties.major = 9;
  properties.warpSize = 32;
  properties.maxThreadsPerBlock = 1024;
  properties.sharedMemPerBlock = 48 << 10;
  properties.asyncEngineCount = 2;
  properties.concurrentKernels = 1;
  properties.unifiedAddressing = 1;
  properties.hostRegisterSupported = 1;
  properties.streamPrioritiesSupported = 1;
  std::ranges::copy(std::array{1024, 1024, 64}, properties.maxThreadsDim);
  std::ranges::copy(std::array{0x7fffffff, 65535, 65535}, properties.maxGridSize);
  return properties;
}

int attribute_of(cudaDeviceAttr attribute, int device) {
  const cudaDeviceProp properties = properties_of(device);
  switch (attribute) {
    case cudaDevAttrMultiProcessorCount:
      return properties.multiProcessorCount;
    case cudaDevAttrClockRate:
      return 1'980'000;  // kHz
    case cudaDevAttrSingleToDoublePrecisionPerfRatio:
      return 2;
    case cudaDevAttrComputeCapabilityMajor:
      return properties.major;
    case cudaDevAttrComputeCapabilityMinor:
      return properties.minor;
    case cudaDevAttrWarpSize:
      return properties.warpSize;
    case cudaDevAttrMaxThreadsPerBlock:
      return properties.maxThreadsPerBlock;
    case cudaDevAttrAsyncEngineCount:
      return properties.asyncEngineCount;
    case cudaDevAttrHostRegisterSupported:
      return properties.hostRegisterSupported;
    default:
      throw Refusal{cudaErrorInvalidValue,
                    fmt::format("the double lacks attribute {}", static_cast<int>(attribute))};
  }
}

bool can_access(int device, int peer) {
  require_device(device);
  require_device(peer);
  return device != peer && settings().peer_access;
}

}  // namespace

cudaError_t cudaRuntimeGetVersion(int* version) {
  if (version == nullptr) return cudaErrorInvalidValue;
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaGetDeviceCount(int* count) {
  return query(__func__, [&] { output(count) = device_count(); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return query(__func__, [&] { output(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return query(__func__, [&] { output(value) = attribute_of(attribute, device); });
}

cudaError_t cudaSetDevice(int device) {
  return query(__func__, [&] {
    require_device(device);
    current_device() = device;
  });
}

cudaError_t cudaGetDevice(int* device) {
  return query(__func__, [&] { output(device) = current_device(); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return query(__func__, [&] { output(can) = can_access(device, peer) ? 1 : 0; });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return runtime_call(__func__, [&] {
    require(flags == 0, "flags must be 0");
    if (peer == current_device()) throw Refusal{cudaErrorInvalidDevice};
    if (!can_access(current_device(), peer)) throw Refusal{cudaErrorPeerAccessUnsupported};
    DeviceSet& peers = device_state(current_device()).peers;
    if (peers[peer]) throw Refusal{cudaErrorPeerAccessAlreadyEnabled};
    peers.set(peer);
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return query(__func__, [&] {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = -5;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return runtime_call(__func__, [] { synchronize(work_of_device(current_device())); });
}
