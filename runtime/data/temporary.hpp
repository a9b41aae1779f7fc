// Data that belongs to no collection: NEW tiles, received ones, and hidden copies.
#pragma once

#include <atomic>
#include <memory>

#include <furl/detail/datum.hpp>

namespace furl::data {

/// The bytes of the live data that were charged to it. Relaxed: it only steers flow control.
using Account = std::atomic<Index>;

struct Temporary : detail::Datum {
  /// Set on a hidden copy that stands in for an element. When it dies it is written back there,
  /// unless the element has been written since `home_version`.
  std::atomic<detail::Element*> home{nullptr};
  std::uint64_t home_version = 0;
  std::shared_ptr<Account> account;
};

/// As detail::allocate(), charged to `account` for as long as it lives.
detail::Handle allocate(const detail::Extent& extent, const std::shared_ptr<Account>& account);
void destroy(Temporary& temporary) noexcept;

/// A contiguous datum with the same entries.
detail::Handle clone(const detail::Datum& source);

void copy_entries(const detail::Extent& extent, const detail::Copy& from, const detail::Copy& to);

inline bool is_contiguous(const detail::Datum& datum) {
  return datum.extent.columns <= 1 || datum.host.ld == datum.extent.rows;
}

}  // namespace furl::data
