#include "data/temporary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <new>

#include <furl/error.hpp>

#include "data/allocation.hpp"
#include "data/gpu_copies.hpp"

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

// malloc would keep such a block, once freed, for each thread that ever made one.
constexpr std::size_t mapped_bytes = 6 << 20;

// By hand, because glibc's aligned allocation passes its threads' caches by, and takes several
// times as long. The byte before the result says how far back the block begins.
std::byte* allocate_aligned(std::size_t bytes) {
  auto* const block =
      static_cast<std::byte*>(::operator new(bytes + alignment_bytes, std::nothrow));
  if (block == nullptr) return nullptr;
  const std::size_t skipped =
      alignment_bytes - reinterpret_cast<std::uintptr_t>(block) % alignment_bytes;
  block[skipped - 1] = static_cast<std::byte>(skipped);
  return block + skipped;
}

std::byte* from_heap(std::size_t bytes) {
  std::byte* const memory =
      bytes >= mapped_bytes ? detail::map_pages(bytes) : allocate_aligned(bytes);
  if (memory == nullptr) throw Error(fmt::format("no memory for a tile of {} bytes", bytes));
  return memory;
}

void to_heap(void* memory, std::size_t bytes) {
  if (bytes >= mapped_bytes) return detail::unmap_pages(memory, bytes);
  auto* const aligned = static_cast<std::byte*>(memory);
  ::operator delete(aligned - static_cast<std::size_t>(aligned[-1]));
}

data::Temporary* make_temporary(const detail::Extent& extent, std::size_t entries_bytes) {
  auto* const temporary = new (from_heap(header_bytes + entries_bytes)) data::Temporary;
  temporary->block_bytes = header_bytes + entries_bytes;
  temporary->state.store(1, std::memory_order_relaxed);
  temporary->extent = extent;
  temporary->host.ld = std::max<Index>(extent.rows, 1);
  return temporary;
}

}  // namespace

detail::Handle detail::allocate(const Extent& extent) {
  data::Temporary* const temporary = make_temporary(extent, checked_bytes(extent));
  temporary->host.data = reinterpret_cast<std::byte*>(temporary) + header_bytes;
  return Handle(temporary);
}

detail::Handle detail::allocate_later(const Extent& extent) {
  checked_bytes(extent);
  return Handle(make_temporary(extent, 0));
}

namespace data {

void provide_memory(detail::Datum& datum, HostMemory* memory) {
  if (datum.host.data != nullptr || datum.is_element) return;
  auto& temporary = static_cast<Temporary&>(datum);
  std::byte* const block = memory != nullptr ? memory->take(datum.extent.bytes()) : nullptr;
  datum.host.data = block != nullptr ? block : from_heap(checked_bytes(datum.extent));
  temporary.memory = block != nullptr ? memory : nullptr;
  temporary.is_one_block = false;
}

detail::Handle allocate(const detail::Extent& extent, const std::shared_ptr<Account>& account,
                        HostMemory* memory) {
  detail::Handle handle =
      memory != nullptr ? detail::allocate_later(extent) : detail::allocate(extent);
  provide_memory(*handle, memory);
  static_cast<Temporary&>(*handle).account = account;
  account->fetch_add(extent.bytes(), std::memory_order_relaxed);
  return handle;
}

void destroy(detail::Datum& datum) noexcept {
  drop_gpu_copies(datum);
  auto& temporary = static_cast<Temporary&>(datum);
  if (temporary.account) {
    temporary.account->fetch_sub(temporary.extent.bytes(), std::memory_order_relaxed);
  }
  if (temporary.memory != nullptr) {
    temporary.memory->give_back(static_cast<std::byte*>(datum.host.data), datum.extent.bytes());
  } else if (!temporary.is_one_block) {
    to_heap(datum.host.data, static_cast<std::size_t>(datum.extent.bytes()));
  }
  const std::size_t block_bytes = temporary.block_bytes;
  temporary.~Temporary();
  to_heap(&temporary, block_bytes);
}

detail::Handle clone(detail::Datum& source) {
  detail::Handle copy = detail::allocate(source.extent);
  bring_to_host(source);
  copy_entries(source.extent, source.host, copy->host);
  return copy;
}

// Each copy doubles what is done, so that few calls are needed.
void fill_entries(detail::Datum& datum, std::span<const std::byte> entry) {
  const auto column_bytes = static_cast<std::size_t>(datum.extent.rows) * entry.size();
  for (Index j = 0; column_bytes > 0 && j < datum.extent.columns; ++j) {
    auto* const column =
        static_cast<std::byte*>(datum.host.data) + j * datum.host.ld * entry.size();
    std::memcpy(column, entry.data(), entry.size());
    for (std::size_t done = entry.size(); done < column_bytes; done *= 2) {
      std::memcpy(column + done, column, std::min(done, column_bytes - done));
    }
  }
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
