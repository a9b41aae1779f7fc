#include "data/temporary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <new>

#include <furl/error.hpp>

namespace furl {
namespace {

// The entries follow the header in one allocation, aligned for the widest vector loads.
constexpr std::size_t alignment_bytes = 64;
constexpr std::size_t header_bytes =
    (sizeof(data::Temporary) + alignment_bytes - 1) / alignment_bytes * alignment_bytes;

std::size_t checked_bytes(const detail::Extent& extent) {
  Index bytes = 0;
  if (extent.rows < 0 || extent.columns < 0 ||
      __builtin_mul_overflow(extent.rows, extent.columns, &bytes) ||
      __builtin_mul_overflow(bytes, extent.entry_bytes, &bytes)) {
    throw Error(fmt::format("a tile cannot have {} x {} entries", extent.rows, extent.columns));
  }
  return static_cast<std::size_t>(bytes);
}

}  // namespace

detail::Handle detail::allocate(const Extent& extent) {
  const std::size_t bytes = checked_bytes(extent);
  void* const memory =
      ::operator new(header_bytes + bytes, std::align_val_t{alignment_bytes}, std::nothrow);
  if (memory == nullptr) throw Error(fmt::format("no memory for a tile of {} bytes", bytes));
  auto* const temporary = new (memory) data::Temporary;
  temporary->state.store(1, std::memory_order_relaxed);
  temporary->extent = extent;
  temporary->host = {.data = static_cast<std::byte*>(memory) + header_bytes,
                     .ld = std::max<Index>(extent.rows, 1)};
  return Handle(temporary);
}

namespace data {

detail::Handle allocate(const detail::Extent& extent, const std::shared_ptr<Account>& account) {
  detail::Handle handle = detail::allocate(extent);
  static_cast<Temporary&>(*handle).account = account;
  account->fetch_add(extent.bytes(), std::memory_order_relaxed);
  return handle;
}

void destroy(detail::Datum& datum) noexcept {
  auto& temporary = static_cast<Temporary&>(datum);
  if (temporary.account) {
    temporary.account->fetch_sub(temporary.extent.bytes(), std::memory_order_relaxed);
  }
  temporary.~Temporary();
  ::operator delete(&temporary, std::align_val_t{alignment_bytes});
}

detail::Handle clone(const detail::Datum& source) {
  detail::Handle copy = detail::allocate(source.extent);
  copy_entries(source.extent, source.host, copy->host);
  return copy;
}

void copy_entries(const detail::Extent& extent, const detail::Copy& from, const detail::Copy& to) {
  if (extent.bytes() == 0) return;
  const bool one_piece = from.ld == extent.rows && to.ld == extent.rows;
  const Index pieces = one_piece ? 1 : extent.columns;
  const auto piece_bytes = static_cast<std::size_t>(extent.bytes() / pieces);
  for (Index piece = 0; piece < pieces; ++piece) {
    std::memcpy(static_cast<std::byte*>(to.data) + piece * to.ld * extent.entry_bytes,
                static_cast<const std::byte*>(from.data) + piece * from.ld * extent.entry_bytes,
                piece_bytes);
  }
}

}  // namespace data
}  // namespace furl
