// The three kinds of datum in a PaRSEC graph: a collection's, one that we made in some shape, and
// the packed bytes of a message, which may go to a body as they are.
#pragma once

#include <parsec.h>

#include <optional>

#include <furl/detail/datum.hpp>

#include "compat/layout.hpp"

namespace furl::compat {

/// Every parsec_data_t is one of these. As in PaRSEC, all tasks use the element itself, so it is
/// always `kept` and never has a stand-in.
struct Data : parsec_data_t, detail::Element {
  parsec_data_copy_t own_copy;

  [[nodiscard]] parsec_data_copy_t* copy() const { return device_copies[0]; }
};

inline Data* as_element(detail::Datum& datum) {
  return datum.is_element ? static_cast<Data*>(static_cast<detail::Element*>(&datum)) : nullptr;
}

/// A Shape with nothing left out.
struct Region {
  const Layout* layout = nullptr;  ///< Of each item. Null for `size_bytes` in a row.
  Index size_bytes = 0;
  Index offset_bytes = 0;
  parsec_datatype_t datatype = PARSEC_DATATYPE_NULL;
  // For a buffer that is made in this shape:
  Index buffer_bytes = 0;
  Index alignment = 1;

  [[nodiscard]] Index start_bytes() const;
  [[nodiscard]] Index end_bytes() const;
  [[nodiscard]] bool is_dense() const { return layout == nullptr; }
  [[nodiscard]] bool has_bytes_of(const Region& other) const;
};

inline Region dense(Index size_bytes) {
  return {.size_bytes = size_bytes, .buffer_bytes = size_bytes};
}

/// Uninitialised. It remembers `region` as its own shape.
detail::Handle make_buffer(const Region& region);
/// That shape, or null if make_buffer() did not make the datum.
const Region* region_of_buffer(const detail::Datum& datum);

std::byte* bytes_of(detail::Datum& datum);

/// Whether the datum has the room and the alignment of a buffer that is made for `region`.
bool can_stand_for(detail::Datum& datum, const Region& region);

/// The bytes of `region` in a row, for a message. They are not copied if they are so already.
detail::Handle pack(const detail::Handle& data, const Region& region);

/// The same, followed by the region, for a receiver that has no other way to know it.
detail::Handle pack_with_shape(const detail::Handle& data, const Region& region);

struct CarriedShape {
  Layout layout;
  Region region;  ///< Without its layout and its datatype.
};
/// What pack_with_shape() added, if it made the message.
std::optional<CarriedShape> carried_shape(const detail::Datum& message);

/// Throws if `to` is smaller than `from`, or if either overruns a buffer of ours.
void copy_region(detail::Datum& source, const Region& from, detail::Datum& target,
                 const Region& to);

}  // namespace furl::compat
