#include "compat/buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <span>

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
  if (!datum.is_element &&
      (region.start_bytes() < 0 || region.end_bytes() > datum.extent.bytes())) {
    throw Error(fmt::format("a datatype that ends at byte {} does not fit in data of {} bytes",
                            region.end_bytes(), datum.extent.bytes()));
  }
  return {bytes_of(datum) + region.offset_bytes, region.layout, region.size_bytes};
}

Index last_item_start(const Region& region) {
  return (region.size_bytes / region.layout->size_bytes - 1) * region.layout->extent;
}

// Ends a message that carries its shape, after the bytes and the layout's pieces. Such a message
// is one large entry, where any other has entries of one byte.
struct Trailer {
  Index size_bytes;
  Index buffer_bytes;
  Index alignment;
  Index extent;
};

}  // namespace

Index Region::start_bytes() const {
  if (is_dense()) return offset_bytes;
  return offset_bytes + std::ranges::min(layout->pieces).start +
         std::min<Index>(last_item_start(*this), 0);
}

Index Region::end_bytes() const {
  if (is_dense()) return offset_bytes + size_bytes;
  return offset_bytes + layout->end_bytes + std::max<Index>(last_item_start(*this), 0);
}

bool Region::has_bytes_of(const Region& other) const {
  if (size_bytes != other.size_bytes || offset_bytes != other.offset_bytes) return false;
  return layout == other.layout ||
         have_same_places({nullptr, layout, size_bytes}, {nullptr, other.layout, size_bytes});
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

bool can_stand_for(Datum& datum, const Region& region) {
  const Data* const element = as_element(datum);
  const Index room = element != nullptr
                         ? std::max(static_cast<Index>(element->nb_elts), region.end_bytes())
                         : datum.extent.bytes();
  return region.buffer_bytes <= room &&
         reinterpret_cast<std::uintptr_t>(bytes_of(datum)) % region.alignment == 0;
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

Handle pack_with_shape(const Handle& data, const Region& region) {
  const auto pieces = std::as_bytes(std::span(region.layout->pieces));
  const Trailer trailer{region.size_bytes, region.buffer_bytes, region.alignment,
                        region.layout->extent};
  const Index size = region.size_bytes + std::ssize(pieces) + Index{sizeof trailer};
  Handle packed = detail::allocate({.rows = 1, .columns = 1, .entry_bytes = size});
  copy_bytes(view_of(*data, region), {bytes_of(*packed), nullptr, region.size_bytes});
  std::byte* const end = std::ranges::copy(pieces, bytes_of(*packed) + region.size_bytes).out;
  std::memcpy(end, &trailer, sizeof trailer);
  return packed;
}

std::optional<CarriedShape> carried_shape(const Datum& message) {
  if (message.extent.entry_bytes == 1) return std::nullopt;
  const auto* const start = static_cast<const std::byte*>(message.host.data);
  const std::byte* const end = start + message.extent.bytes() - sizeof(Trailer);
  Trailer trailer{};
  std::memcpy(&trailer, end, sizeof trailer);
  CarriedShape shape{{}, dense(trailer.size_bytes)};
  shape.region.buffer_bytes = trailer.buffer_bytes;
  shape.region.alignment = trailer.alignment;
  shape.layout.extent = trailer.extent;
  Layout::Piece piece{};
  for (const std::byte* next = start + trailer.size_bytes; next < end; next += sizeof piece) {
    std::memcpy(&piece, next, sizeof piece);
    shape.layout.add(piece.start, piece.size);
  }
  return shape;
}

void copy_region(Datum& source, const Region& from, Datum& target, const Region& to) {
  if (from.size_bytes > to.size_bytes) {
    throw Error(fmt::format("the datatypes disagree: {} bytes do not fit in one of {}",
                            from.size_bytes, to.size_bytes));
  }
  copy_bytes(view_of(source, from), view_of(target, to));
}

}  // namespace furl::compat
