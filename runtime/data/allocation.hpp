// The memory of a collection, and the check that it can fit.
#pragma once

#include <cstddef>
#include <span>

#include <furl/context.hpp>

namespace furl::detail {

/// Zeroed pages, which cost nothing until they are touched. Null if the system has none.
[[gnu::visibility("hidden")]] std::byte* map_pages(std::size_t size_bytes,
                                                   bool may_exceed_memory = false);
[[gnu::visibility("hidden")]] void unmap_pages(void* pages, std::size_t size_bytes);

/// Owns such pages, and counts for check_fit().
class Allocation {
 public:
  explicit Allocation(std::size_t size_bytes, bool may_exceed_memory = false);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  [[nodiscard]] std::span<std::byte> bytes() const { return {data_, size_bytes_}; }

 private:
  std::byte* data_ = nullptr;
  std::size_t size_bytes_;
};

/// Throws on every rank if the ranks of some host, each taking its `bytes` on top of the
/// allocations that it has, would exceed that host's memory. Collective.
[[gnu::visibility("hidden")]] void check_fit(Context& context, double bytes,
                                             const std::string& what);

}  // namespace furl::detail
