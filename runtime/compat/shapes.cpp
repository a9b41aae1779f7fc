// What a dependency's types do to its data. Data is packed by one shape and unpacked by another,
// and a shape that is not given is the data's own.
#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include <furl/error.hpp>

#include "compat/platform.hpp"
#include "compat/run.hpp"

namespace furl::compat {
namespace {

using detail::Datum;
using detail::Handle;

// MPI would refuse to unpack a whole tile into a triangle. What is meant is that part of it.
Region source_for(Run& run, Datum& source, const Shape& given, const Region& to, bool has_lock) {
  if (given.is_given) return run.region(given, has_lock);
  const Region own = run.own_region(source, has_lock);
  return own.is_dense() && own.size_bytes > to.size_bytes ? to : own;
}

// A copy that has no shape of its own takes that of what it copies, from its first byte on.
Region target_for(Run& run, const Shape& given, Shape inherited, bool has_lock) {
  inherited.offset_bytes = 0;
  return run.region(given.is_given ? given : inherited, has_lock);
}

Handle copy_as(Datum& source, const Region& from, const Region& to) {
  Handle copy = make_buffer(to);
  copy_region(source, from, *copy, to);
  return copy;
}

bool changes_nothing(const Region& own, const Region& from, const Region& to) {
  return from.has_bytes_of(own) && to.has_bytes_of(own);
}

// The shape in which the bytes of a message are received.
Region arrival_region(Run& run, Index size_bytes, const Shapes& input) {
  if (input.remote.is_given) return run.region(input.remote, true);
  if (input.local.is_given) {
    const Region local = run.region(input.local, true);
    if (local.size_bytes == size_bytes) return local;
  }
  const std::optional<Region>& usual = run.default_region();
  return usual && usual->size_bytes >= size_bytes ? *usual : dense(size_bytes);
}

}  // namespace

const Layout& Run::layout(parsec_datatype_t datatype, Index count, bool holds_mpi_lock) {
  const std::pair key(number_of(datatype), count);
  {
    const std::shared_lock lock(layouts_lock_);
    if (const auto found = layouts_.find(key); found != layouts_.end()) return found->second;
  }
  // Outside our lock, which a holder of MPI's may be waiting for.
  Layout made;
  if (count == 1) {
    made = layout_of(datatype, holds_mpi_lock);
  } else {
    made.add(layout(datatype, 1, holds_mpi_lock), 0, count);
  }
  const std::lock_guard lock(layouts_lock_);
  return layouts_.try_emplace(key, std::move(made)).first->second;
}

Region Run::region(const parsec_arena_t* arena, parsec_datatype_t datatype, Index count,
                   bool holds_mpi_lock) {
  Region made = dense(arena != nullptr ? static_cast<Index>(arena->elem_size) * count : 0);
  made.alignment = arena != nullptr ? static_cast<Index>(arena->alignment) : 1;
  if (is_null(datatype)) return made;
  const Layout& items = layout(datatype, count, holds_mpi_lock);
  const bool is_dense =
      items.pieces.empty() || (items.pieces.size() == 1 && items.pieces[0].start == 0);
  made.layout = is_dense ? nullptr : &items;
  made.size_bytes = items.size_bytes;
  made.datatype = datatype;
  return made;
}

Region Run::region(const Shape& shape, bool holds_mpi_lock) {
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
  Region made = is_known ? *slot_regions_[number]
                         : region(slot.arena, is_null(given) ? slot.opaque_dtt : given, shape.count,
                                  holds_mpi_lock);
  made.offset_bytes = shape.offset_bytes;
  return made;
}

Region Run::own_region(Datum& datum, bool holds_mpi_lock) {
  if (const Region* const own = region_of_buffer(datum)) return *own;
  const Data* const element = as_element(datum);
  if (element == nullptr) return dense(datum.extent.bytes());
  if (!is_null(element->copy()->dtt))
    return region(nullptr, element->copy()->dtt, 1, holds_mpi_lock);
  if (element->nb_elts > 0) return dense(static_cast<Index>(element->nb_elts));
  return region(Shape{}, holds_mpi_lock);
}

Handle read(Run& run, detail::Element& datum, const Shapes& shapes) {
  if (shapes.local.is_given || shapes.data.is_given) {
    const Region to = target_for(run, shapes.local, shapes.data, false);
    const Region from = source_for(run, datum, shapes.data, to, false);
    if (!changes_nothing(run.own_region(datum, false), from, to)) return copy_as(datum, from, to);
  }
  // Relaxed: the collection keeps it alive.
  datum.state.fetch_add(1, std::memory_order_relaxed);
  return Handle(&datum);
}

Handle fresh(Run& run, const Shapes& shapes) {
  const bool has_only_remote = !shapes.local.is_given && !run.default_region();
  return make_buffer(target_for(run, {}, has_only_remote ? shapes.remote : shapes.local, false));
}

Handle pack_for_write_back(Run& run, const detail::Worker& worker, const Handle& data,
                           const Shapes& shapes) {
  if (!data || worker.is_receiving()) return {};
  if (shapes.local.is_given) return pack(data, run.region(shapes.local, false));
  if (!shapes.data.is_given) return pack(data, run.own_region(*data, false));
  return pack(data, source_for(run, *data, {}, run.region(shapes.data, false), false));
}

void write_back(Run& run, const detail::Worker& worker, detail::Element& target, const Handle& data,
                const Shapes& shapes) {
  if (!data) throw Error("NULL cannot be written to a collection");
  if (bytes_of(*data) == bytes_of(target)) return;
  const bool is_packed = worker.is_receiving();
  const auto shape_of = [&](const Shape& shape, Datum& datum) {
    return shape.is_given ? run.region(shape, is_packed) : run.own_region(datum, is_packed);
  };
  Region to = shape_of(shapes.data, target);
  const Region from = is_packed              ? dense(data->extent.bytes())
                      : shapes.data.is_given ? source_for(run, *data, shapes.local, to, false)
                                             : shape_of(shapes.local, *data);
  // A triangle that goes back to a whole tile goes to its own part of it.
  if (!shapes.data.is_given && from.size_bytes < to.size_bytes) {
    if (is_packed && !shapes.local.is_given) {
      throw Error("a write-back to part of a tile on another rank needs a 'type' or 'type_data'");
    }
    const Region part = shape_of(shapes.local, *data);
    if (!part.is_dense() && to.is_dense() && part.end_bytes() <= to.size_bytes) to = part;
  }
  copy_region(*data, from, target, to);
}

const Handle& Sender::packed(const Handle& data) {
  if (packed_ || !data) return packed_;
  const Shape& shape = shapes.remote.is_given ? shapes.remote : shapes.local;
  packed_ = pack(data, shape.is_given ? run_.region(shape, false) : run_.own_region(*data, false));
  return packed_;
}

Handle Sender::shared(const Handle& data, const Region& from, const Region& to) {
  for (const Made& made : copies_) {
    if (made.source == data.get() && region_of_buffer(*made.copy)->has_bytes_of(to)) {
      return made.copy.share();
    }
  }
  return copies_.emplace_back(Made{data.get(), copy_as(*data, from, to)}).copy.share();
}

Handle Sender::converted(const Handle& data, const Shapes& input) {
  const bool is_packed = worker_.is_receiving();
  Handle here = data.share();
  if (is_packed) {
    const Region from = dense(data->extent.bytes());
    const Region to = arrival_region(run_, from.size_bytes, input);
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(data->host.data) % to.alignment == 0;
    const bool suits = to.has_bytes_of(from) && to.buffer_bytes <= from.size_bytes && is_aligned;
    if (!suits) here = shared(data, from, to);
    if (!input.local.is_given) return here;
  }
  const Region to = target_for(run_, input.local, shapes.local, is_packed);
  const Region from = source_for(run_, *here, is_packed ? Shape{} : shapes.local, to, is_packed);
  if (changes_nothing(run_.own_region(*here, is_packed), from, to)) return here;
  return shared(here, from, to);
}

void Sender::refuse_lost_edge() {
  throw Error(
      "its rank sent an output here, where no guard holds: formulas must agree on all ranks");
}

}  // namespace furl::compat
