// Data that belongs to no collection: NEW tiles, received ones, and hidden copies.
#pragma once

#include <atomic>
#include <memory>
#include <span>

#include <furl/detail/datum.hpp>

namespace furl::data {

/// The bytes of the live data that were charged to it. Relaxed: it only steers flow control.
using Account = std::atomic<Index>;

/// Memory other than the heap's, which outlives the data in it.
class HostMemory {
 public:
  /// Null if there is no more.
  virtual std::byte* take(Index size_bytes) = 0;
  virtual void give_back(std::byte* block, Index size_bytes) noexcept = 0;

 protected:
  ~HostMemory() = default;
};

struct Temporary : detail::Datum {
  std::shared_ptr<Account> account;
  std::size_t block_bytes = 0;   ///< Of the allocation that it begins.
  bool is_one_block = true;      ///< Or else its entries were given their own.
  HostMemory* memory = nullptr;  ///< Where that came from, if not the heap.
};

/// Gives host memory to a datum that has none yet: from `memory` if it can, or else the heap.
void provide_memory(detail::Datum& datum, HostMemory* memory);

/// As detail::allocate(), charged to `account` for as long as it lives.
detail::Handle allocate(const detail::Extent& extent, const std::shared_ptr<Account>& account,
                        HostMemory* memory = nullptr);
/// For a Temporary that nobody holds.
void destroy(detail::Datum& datum) noexcept;

/// A contiguous datum with the same entries, wherever they are.
detail::Handle clone(detail::Datum& source);

/// Sets every entry on the host to `entry`.
void fill_entries(detail::Datum& datum, std::span<const std::byte> entry);

void copy_entries(const detail::Extent& extent, const detail::Copy& from, const detail::Copy& to);

inline bool is_contiguous(const detail::Datum& datum) {
  return datum.extent.columns <= 1 || datum.host.ld == datum.extent.rows;
}

}  // namespace furl::data
