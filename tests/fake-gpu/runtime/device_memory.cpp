// Allocating and freeing device memory.
#include <algorithm>

#include "core/allocation.hpp"
#include "core/device.hpp"
#include "core/ledger.hpp"
#include "core/races.hpp"
#include "core/stream.hpp"
#include "runtime/entry.hpp"
#include "runtime/host_memory.hpp"

using namespace fake_gpu;

namespace {

void* allocate(int device, std::size_t size_bytes) {
  const auto bytes = static_cast<std::int64_t>(size_bytes);
  if (bytes < 0 || !take_bytes(device, bytes)) throw Refusal{cudaErrorMemoryAllocation};
  const auto allocation = std::make_shared<Allocation>(device, size_bytes);
  add_allocation(allocation);
  install_guard();
  Counters& counters = counters_of(device);
  ++counters.live_allocations;
  counters.live_device_bytes += bytes;
  counters.peak_device_bytes = std::max(counters.peak_device_bytes, counters.live_device_bytes);
  return allocation->pointer();
}

void release(void* pointer) {
  // The manual says that cudaFree "may" synchronise, so it waits here but orders nothing.
  wait_for(unobserved_work());
  const auto allocation = allocation_at(address_of(pointer));
  require(allocation && allocation->pointer() == pointer,
          "{} is not the start of a live device allocation", pointer);
  const auto bytes = static_cast<std::int64_t>(allocation->region().column_bytes);
  forget_accesses(allocation->region());
  remove_allocation(*allocation);
  return_bytes(allocation->device(), bytes);
  Counters& counters = counters_of(allocation->device());
  --counters.live_allocations;
  counters.live_device_bytes -= bytes;
}

}  // namespace

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return runtime_call(__func__, [&] {
    if (free != nullptr) *free = free_bytes(current_device());
    if (total != nullptr) *total = settings().memory_bytes;
  });
}

cudaError_t cudaMalloc(void** pointer, std::size_t size) {
  return runtime_call(__func__, [&] {
    void*& result = output(pointer);
    result = size == 0 ? nullptr : allocate(current_device(), size);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return runtime_call(__func__, [&] {
    cudaPointerAttributes& found = output(attributes) = {};
    const Region byte{address_of(pointer), 1};
    const auto allocation = allocation_at(byte.begin);
    if (allocation && allocation->holds(byte)) {
      found.type = cudaMemoryTypeDevice;
      found.device = allocation->device();
      found.devicePointer = const_cast<void*>(pointer);
    } else {
      found.type = is_pinned(byte) ? cudaMemoryTypeHost : cudaMemoryTypeUnregistered;
      found.device = cudaInvalidDeviceId;
    }
  });
}

cudaError_t cudaFree(void* pointer) {
  return runtime_call(__func__, WhenRuined::releases, [&] {
    if (pointer != nullptr) release(pointer);
  });
}
