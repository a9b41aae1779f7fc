#include "runtime/host_memory.hpp"

#include <sys/mman.h>

#include <cstring>
#include <map>

#include "core/allocation.hpp"
#include "core/device.hpp"
#include "core/races.hpp"
#include "runtime/entry.hpp"

using namespace fake_gpu;

namespace {

struct Pinned {
  Region region;
  int device;
  bool registered;  ///< By cudaHostRegister, as opposed to allocated.

  std::int64_t& counter() const {
    Counters& counters = counters_of(device);
    return registered ? counters.live_registered_ranges : counters.live_host_allocations;
  }
};

auto& ranges() { return immortal<std::map<Address, Pinned>>(); }

const Pinned* last_overlapping(const Region& region) {
  const auto after = ranges().lower_bound(region.end());
  if (after == ranges().begin()) return nullptr;
  const Pinned& pinned = std::prev(after)->second;
  return pinned.region.end() > region.begin ? &pinned : nullptr;
}

void pin(const Pinned& pinned) {
  ranges()[pinned.region.begin] = pinned;
  ++pinned.counter();
}

const Pinned* range_starting_at(void* pointer, bool registered) {
  const auto entry = ranges().find(address_of(pointer));
  if (entry == ranges().end() || entry->second.registered != registered) return nullptr;
  return &entry->second;
}

void unpin(Pinned pinned) {
  if (const auto access = pending_access(pinned.region)) {
    violation("{} releases host memory before a copy was seen to end\n  {}", current_call().name,
              *access);
  }
  ranges().erase(pinned.region.begin);
  --pinned.counter();
}

cudaError_t allocate(std::string_view name, void** pointer, std::size_t size, unsigned flags) {
  return runtime_call(name, [&] {
    constexpr unsigned known =
        cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    require((flags & ~known) == 0, "unknown flags");
    output(pointer) = nullptr;
    if (size == 0) return;
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw Refusal{cudaErrorMemoryAllocation};
    std::memset(memory, poison_byte, size);
    pin({{address_of(memory), size}, current_device(), false});
    *pointer = memory;
  });
}

}  // namespace

bool fake_gpu::is_pinned(const Region& region) {
  const Pinned* pinned = last_overlapping({region.begin, 1});
  if (pinned == nullptr) return false;
  require(region.extent_bytes() <= pinned->region.end() - region.begin,
          "{} leave the pinned range of {}", describe(region), describe(pinned->region));
  return true;
}

cudaError_t cudaMallocHost(void** pointer, std::size_t size) {
  return allocate(__func__, pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t size, unsigned flags) {
  return allocate(__func__, pointer, size, flags);
}

cudaError_t cudaFreeHost(void* pointer) {
  return runtime_call(__func__, WhenRuined::releases, [&] {
    if (pointer == nullptr) return;
    const Pinned* pinned = range_starting_at(pointer, false);
    require(pinned != nullptr, "{} is not the start of a live pinned allocation", pointer);
    const std::size_t size = pinned->region.column_bytes;
    unpin(*pinned);
    munmap(pointer, size);
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t size, unsigned flags) {
  return runtime_call(__func__, [&] {
    constexpr unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped;
    const Region region{address_of(pointer), size};
    require((flags & ~known) == 0, "unknown flags");
    require(pointer != nullptr && size > 0, "the range is empty");
    require(!allocation_at(region.begin), "{} is device memory", pointer);
    if (last_overlapping(region) != nullptr) throw Refusal{cudaErrorHostMemoryAlreadyRegistered};
    pin({region, current_device(), true});
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return runtime_call(__func__, WhenRuined::releases, [&] {
    const Pinned* pinned = range_starting_at(pointer, true);
    if (pinned == nullptr) throw Refusal{cudaErrorHostMemoryNotRegistered};
    unpin(*pinned);
  });
}
