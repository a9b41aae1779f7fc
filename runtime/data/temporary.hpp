// Data that belongs to no collection: NEW tiles, received ones, and hidden copies.
#pragma once

#include <atomic>
#include <memory>

#include <furl/detail/datum.hpp>

namespace furl::data {

/// The bytes of the live data that were charged to it. Relaxed: it only steers flow control.
using Account = std::atomic<Index>;

struct Temporary : detail::Datum {
  std::shared_ptr<Account> account;
};

/// As detail::allocate(), charged to `account` for as long as it lives.
detail::Handle allocate(const detail::Extent& extent, const std::shared_ptr<Account>& account);
/// For a Temporary that nobody holds.
void destroy(detail::Datum& datum) noexcept;

/// A contiguous datum with the same entries.
detail::Handle clone(const detail::Datum& source);

void copy_entries(const detail::Extent& extent, const detail::Copy& from, const detail::Copy& to);

inline bool is_contiguous(const detail::Datum& datum) {
  return datum.extent.columns <= 1 || datum.host.ld == datum.extent.rows;
}

}  // namespace furl::data
