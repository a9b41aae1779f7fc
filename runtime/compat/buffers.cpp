#include "compat/buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <new>

#include <furl/error.hpp>

#include "data/temporary.hpp"

namespace furl::compat {
namespace {

using detail::Datum;
using detail::Handle;

// A Temporary's bytes follow it in one block, so a buffer's shape can lie between the two. No
// other datum has a leading dimension of 0, and with one column nothing reads it.
constexpr Index marks_a_buffer = 0;
constexpr Index least_alignment = 64;

Region* place_of_region(const Datum& datum) { return static_cast<Region*>(datum.host.data) - 1; }

// The user's word on an element's size is not checked, since PaRSEC's cores never read it.
View view_of(Datum& datum, const Region& region) {
  const bool starts_before =
      region.offset_bytes < 0 ||
      (region.layout != nullptr && std::ranges::any_of(region.layout->pieces, [&](auto piece) {
         return piece.start + region.offset_bytes < 0;
       }));
  if (!datum.is_element && (starts_before || region.end_bytes() > datum.extent.bytes())) {
    throw Error(fmt::format("a datatype that ends at byte {} does not fit in data of {} bytes",
                            region.end_bytes(), datum.extent.bytes()));
  }
  return {bytes_of(datum) + region.offset_bytes, region.layout, region.size_bytes};
}

}  // namespace

bool Region::has_bytes_of(const Region& other) const {
  if (size_bytes != other.size_bytes || offset_bytes != other.offset_bytes) return false;
  return layout == other.layout ||
         (layout != nullptr && other.layout != nullptr && layout->pieces == other.layout->pieces);
}

Handle make_buffer(const Region& region) {
  const Index size = std::max(region.buffer_bytes, region.end_bytes());
  const Index alignment = std::max(region.alignment, least_alignment);
  static_assert(sizeof(Region) <= least_alignment);
  Handle buffer = detail::allocate({.rows = size + alignment, .columns = 1, .entry_bytes = 1});
  const auto start = reinterpret_cast<std::uintptr_t>(buffer->host.data);
  buffer->host = {bytes_of(*buffer) + (alignment - start % alignment), marks_a_buffer};
  buffer->extent.rows = size;
  new (place_of_region(*buffer)) Region(region);
  return buffer;
}

const Region* region_of_buffer(const Datum& datum) {
  return datum.host.ld == marks_a_buffer ? place_of_region(datum) : nullptr;
}

std::byte* bytes_of(Datum& datum) {
  const Data* const element = as_element(datum);
  return static_cast<std::byte*>(element != nullptr ? element->copy()->device_private
                                                    : datum.host.data);
}

Handle pack(const Handle& data, const Region& region) {
  const View view = view_of(*data, region);
  const detail::Extent extent{.rows = region.size_bytes, .columns = 1, .entry_bytes = 1};
  if (region.is_dense() && data->is_element) {
    Handle borrowed = detail::allocate_later(extent);
    borrowed->host.data = view.data;
    return borrowed;
  }
  if (region.is_dense() && data->extent == extent) return data.share();
  Handle packed = detail::allocate(extent);
  copy_bytes(view, {bytes_of(*packed), nullptr, region.size_bytes});
  return packed;
}

void copy_region(Datum& source, const Region& from, Datum& target, const Region& to) {
  if (from.size_bytes > to.size_bytes) {
    throw Error(fmt::format("the datatypes disagree: {} bytes do not fit in one of {}",
                            from.size_bytes, to.size_bytes));
  }
  copy_bytes(view_of(source, from), view_of(target, to));
}

}  // namespace furl::compat
