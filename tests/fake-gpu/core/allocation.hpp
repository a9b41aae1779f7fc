// The memory behind one cudaMalloc. It is mapped twice: without access at the address that the
// program sees, and at an alias through which the double copies and computes.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "core/region.hpp"

namespace fake_gpu {

/// All ones is a NaN in both precisions, and -1 as an integer.
inline constexpr int poison_byte = 0xff;

class Allocation {
 public:
  Allocation(int device, std::size_t size_bytes);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  int device() const { return device_; }
  std::byte* pointer() const { return visible_; }
  Region region() const { return {address_of(visible_), size_bytes_}; }
  std::byte* alias(Address address) const { return alias_ + (address - address_of(visible_)); }

  /// `part` must not begin before the allocation.
  bool holds(const Region& part) const {
    return part.begin < region().end() && part.extent_bytes() <= region().end() - part.begin;
  }

  /// Must precede any use of `region`. Poisoning on first use keeps untouched memory free of cost.
  void poison_if_fresh(const Region& region);

  /// Makes the chunk around `address` accessible at the program's address, until close().
  void open_around(Address address);
  void close();

 private:
  int device_;
  std::size_t size_bytes_;
  std::size_t mapped_bytes_;
  std::byte* visible_;
  std::byte* alias_;
  std::mutex mutex_;
  std::vector<bool> poisoned_;  // One for each chunk; guarded by mutex_.
};

// The table of live allocations has a lock of its own, so that the fault handler can use it.
void add_allocation(const std::shared_ptr<Allocation>& allocation);
void remove_allocation(const Allocation& allocation);
/// The allocation that holds `address`, or whose padding does; null for host memory.
std::shared_ptr<Allocation> allocation_at(Address address);

}  // namespace fake_gpu
