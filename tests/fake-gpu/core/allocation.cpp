#include "core/allocation.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>

#include "core/report.hpp"
#include "core/settings.hpp"

namespace fake_gpu {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;

// A whole chunk more than is needed, so that running off the end does not reach a neighbour.
std::size_t padded(std::size_t bytes) {
  return ((bytes + chunk_bytes - 1) / chunk_bytes + 1) * chunk_bytes;
}

void check_system(bool succeeded, const char* action) {
  if (!succeeded) violation("the host cannot {} device memory: {}", action, std::strerror(errno));
}

std::byte* map_file(int file, std::size_t bytes, int protection) {
  void* pointer = mmap(nullptr, bytes, protection, MAP_SHARED | MAP_NORESERVE, file, 0);
  check_system(pointer != MAP_FAILED, "map");
  // A core dump would make every page resident.
  madvise(pointer, bytes, MADV_DONTDUMP);
  return static_cast<std::byte*>(pointer);
}

struct Table {
  std::mutex mutex;
  std::map<Address, std::shared_ptr<Allocation>> by_address;
};

}  // namespace

Allocation::Allocation(int device, std::size_t size_bytes)
    : device_(device),
      size_bytes_(size_bytes),
      mapped_bytes_(padded(size_bytes)),
      poisoned_(mapped_bytes_ / chunk_bytes) {
  const int file = memfd_create("fake-gpu-memory", MFD_CLOEXEC);
  check_system(file >= 0 && ftruncate(file, static_cast<off_t>(mapped_bytes_)) == 0, "create");
  visible_ = map_file(file, mapped_bytes_, PROT_NONE);
  alias_ = map_file(file, mapped_bytes_, PROT_READ | PROT_WRITE);
  ::close(file);
}

Allocation::~Allocation() {
  munmap(visible_, mapped_bytes_);
  munmap(alias_, mapped_bytes_);
}

void Allocation::poison_if_fresh(const Region& region) {
  const std::size_t offset = region.begin - address_of(visible_);
  const std::size_t end = offset + region.extent_bytes();
  const std::lock_guard lock(mutex_);
  for (std::size_t chunk = offset / chunk_bytes; chunk * chunk_bytes < end; ++chunk) {
    if (poisoned_[chunk]) continue;
    std::memset(alias_ + chunk * chunk_bytes, poison_byte, chunk_bytes);
    poisoned_[chunk] = true;
  }
}

void Allocation::open_around(Address address) {
  poison_if_fresh({address, 1});
  std::byte* chunk = visible_ + (address - address_of(visible_)) / chunk_bytes * chunk_bytes;
  check_system(mprotect(chunk, chunk_bytes, PROT_READ | PROT_WRITE) == 0, "open");
}

void Allocation::close() {
  check_system(mprotect(visible_, mapped_bytes_, PROT_NONE) == 0, "close");
}

void add_allocation(const std::shared_ptr<Allocation>& allocation) {
  auto& table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.by_address[allocation->region().begin] = allocation;
}

void remove_allocation(const Allocation& allocation) {
  auto& table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.by_address.erase(allocation.region().begin);
}

std::shared_ptr<Allocation> allocation_at(Address address) {
  auto& table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const auto after = table.by_address.upper_bound(address);
  if (after == table.by_address.begin()) return nullptr;
  const auto& [begin, allocation] = *std::prev(after);
  return address - begin < padded(allocation->region().column_bytes) ? allocation : nullptr;
}

}  // namespace fake_gpu
