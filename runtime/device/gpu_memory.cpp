#include "device/gpu_memory.hpp"

namespace furl::device {
namespace {

Index bytes_of(const Replica& replica) { return replica.record->datum->extent.bytes(); }

}  // namespace

GpuMemory::GpuMemory(std::byte* pool, Index size_bytes) : size_bytes_(size_bytes) {
  arena_.add(pool, size_bytes);
}

bool GpuMemory::allocate(Replica& replica) {
  replica.data = arena_.take(bytes_of(replica));
  replica.version = 0;
  replica.ld = std::max<Index>(replica.record->datum->extent.rows, 1);
  replica.last_use = ++clock_;
  if (replica.data == nullptr) is_tight = true;
  return replica.data != nullptr;
}

void GpuMemory::free(Replica& replica) {
  if (replica.is_residence) return;
  unfile(replica);
  arena_.give_back(std::exchange(replica.data, nullptr), bytes_of(replica));
}

void GpuMemory::unfile(const Replica& replica) {
  clean_.erase(replica.last_use);
  dirty_.erase(replica.last_use);
}

void GpuMemory::file(Replica& replica) {
  unfile(replica);
  if (replica.data == nullptr || replica.users > 0 || replica.is_residence) return;
  (replica.is_dirty() ? dirty_ : clean_).emplace(replica.last_use, &replica);
}

void GpuMemory::use(Replica& replica) {
  if (replica.is_residence) return;
  unfile(replica);
  ++replica.users;
  ++users_;
}

void GpuMemory::stop_using(Replica& replica, bool as_task) {
  if (replica.is_residence) return;
  --replica.users;
  --users_;
  if (as_task) replica.last_use = ++clock_;
  file(replica);
}

// Eviction takes clean copies however young. Unless the oldest are kept clean, it would take the
// tiles that every task reads and leave those that none will touch for long.
Replica* GpuMemory::worth_cleaning() const {
  constexpr int copies_ahead = 16;
  if (!is_tight || dirty_.empty()) return nullptr;
  const auto [age, candidate] = *dirty_.begin();
  const Index enough_bytes = std::min(size_bytes_ / 8, copies_ahead * bytes_of(*candidate));
  Index bytes_ahead = arena_.free_bytes();
  auto older = clean_.begin();
  for (int i = 0; i < copies_ahead && older != clean_.end() && older->first < age; ++i, ++older) {
    bytes_ahead += bytes_of(*older->second);
  }
  return bytes_ahead < enough_bytes ? candidate : nullptr;
}

}  // namespace furl::device
