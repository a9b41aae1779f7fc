// From the shapes that a graph names to the bytes that they cover.
#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include <furl/error.hpp>

#include "compat/platform.hpp"
#include "compat/run.hpp"

namespace furl::compat {

const Layout& Run::kept(Layout layout) {
  const std::lock_guard lock(layouts_lock_);
  return *layouts_.insert(std::move(layout)).first;
}

const Layout& Run::layout(parsec_datatype_t datatype) {
  {
    const std::shared_lock lock(layouts_lock_);
    const auto found = datatypes_.find(number_of(datatype));
    if (found != datatypes_.end()) return *found->second;
  }
  // Outside our lock, which a holder of MPI's may be waiting for.
  const Layout& made = kept(layout_of(datatype));
  const std::lock_guard lock(layouts_lock_);
  datatypes_.emplace(number_of(datatype), &made);
  return made;
}

Region Run::region(const parsec_arena_t* arena, parsec_datatype_t datatype, Index count) {
  Region made = dense(arena != nullptr ? static_cast<Index>(arena->elem_size) * count : 0);
  made.alignment = arena != nullptr ? static_cast<Index>(arena->alignment) : 1;
  if (is_null(datatype)) return made;
  const Layout& item = layout(datatype);
  const bool is_dense = item.pieces.size() == 1 && item.pieces[0].start == 0 &&
                        (count == 1 || item.size_bytes == item.extent);
  made.size_bytes = item.size_bytes * count;
  made.layout = is_dense || made.size_bytes == 0 ? nullptr : &item;
  made.datatype = datatype;
  return made;
}

Region Run::region(const Shape& shape) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* const named = reinterpret_cast<const parsec_arena_datatype_t*>(shape.slot);
  const parsec_arena_datatype_t& slot = named != nullptr ? *named : slots[0];
  const auto is_it = [&](const parsec_arena_datatype_t& own) { return &own == &slot; };
  const auto number = std::ranges::find_if(slots, is_it) - slots.begin();
  const bool is_ours = number < std::ssize(slots);
  const parsec_datatype_t given = datatype_of(shape.datatype);
  if (shape.count < 0) throw Error(fmt::format("a dependency has a count of {}", shape.count));
  if (slot.arena == nullptr && is_null(slot.opaque_dtt) && is_null(given)) {
    if (!is_ours) throw Error("a dependency's type is an empty arena datatype");
    throw Error(fmt::format("the program has not filled arenas_datatypes[PARSEC_{}_{}_ADT_IDX]",
                            graph.name, graph.slot_names[number]));
  }
  const bool is_known = is_ours && slot_regions_[number] && is_null(given) && shape.count == 1;
  Region made = is_known
                    ? *slot_regions_[number]
                    : region(slot.arena, is_null(given) ? slot.opaque_dtt : given, shape.count);
  made.offset_bytes = shape.offset_bytes;
  return made;
}

Region Run::own_region(detail::Datum& datum) {
  if (const Region* const own = region_of_buffer(datum)) return *own;
  const Data* const element = as_element(datum);
  if (element == nullptr) return dense(datum.extent.bytes());
  if (!is_null(element->copy()->dtt)) return region(nullptr, element->copy()->dtt, 1);
  if (element->nb_elts > 0) return dense(static_cast<Index>(element->nb_elts));
  return region(Shape{});
}

Region Run::region(CarriedShape carried) {
  Region made = carried.region;
  made.layout = &kept(std::move(carried.layout));
  for (const std::optional<Region>& slot : slot_regions_) {
    if (slot && slot->has_bytes_of(made)) made.datatype = slot->datatype;
  }
  return made;
}

}  // namespace furl::compat
