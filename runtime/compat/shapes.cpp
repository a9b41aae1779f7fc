// What a dependency's types do to its data. Data is packed by one shape and unpacked by another,
// and a shape that is not given is the data's own.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include <furl/error.hpp>

#include "compat/platform.hpp"
#include "compat/run.hpp"

namespace furl::compat {
namespace {

using detail::Datum;
using detail::Handle;

// MPI would refuse to unpack a whole tile into a triangle. What is meant is that part of it.
Region source_for(Run& run, Datum& source, const Shape& given, const Region& to) {
  if (given.is_given) return run.region(given);
  const Region own = run.own_region(source);
  return own.is_dense() && own.size_bytes > to.size_bytes ? to : own;
}

// The reverse: a triangle that goes to a whole tile goes to its own part of it.
Region place_in(const Region& whole, Region part) {
  const bool is_part = !part.is_dense() && whole.is_dense() && part.size_bytes < whole.size_bytes &&
                       part.end_bytes() <= whole.size_bytes;
  if (!is_part) return whole;
  part.offset_bytes += whole.offset_bytes;
  part.buffer_bytes = std::max(whole.buffer_bytes, whole.end_bytes());
  part.alignment = whole.alignment;
  return part;
}

// A copy that has no shape of its own takes that of what it copies, from its first byte on.
Region target_for(Run& run, const Shape& given, Shape inherited) {
  inherited.offset_bytes = 0;
  return run.region(given.is_given ? given : inherited);
}

// What `from` leaves of `to` may be sent on or stored, so it must not be stale memory.
Handle copy_as(Datum& source, const Region& from, const Region& to) {
  Handle copy = make_buffer(to);
  if (from.size_bytes < to.size_bytes) std::memset(bytes_of(*copy), 0, copy->extent.bytes());
  copy_region(source, from, *copy, to);
  return copy;
}

// An element that already has the datatype is used in place, whatever the arena, as in PaRSEC.
bool changes_nothing(Run& run, Datum& datum, const Region& from, const Region& to) {
  const Region own = run.own_region(datum);
  if (!from.has_bytes_of(own) || !to.has_bytes_of(own)) return false;
  if (datum.is_element && (is_null(own.datatype) || own.datatype == to.datatype)) return true;
  return can_stand_for(datum, to);
}

// The shape in which the bytes of a message are received.
Region arrival_region(Run& run, const Region& sent, const Shapes& input) {
  if (input.remote.is_given) return place_in(run.region(input.remote), sent);
  if (input.local.is_given) {
    const Region local = run.region(input.local);
    if (local.size_bytes == sent.size_bytes) return local;
  }
  const std::optional<Region>& usual = run.default_region();
  if (!sent.is_dense() || !usual || usual->size_bytes < sent.size_bytes) return sent;
  Region arrival = *usual;
  if (sent.size_bytes < usual->size_bytes) {
    // It gets the room that PaRSEC gives, but only its own bytes go further.
    arrival.buffer_bytes = std::max(usual->buffer_bytes, usual->end_bytes());
    arrival.size_bytes = sent.size_bytes;
    if (!usual->is_dense() && sent.size_bytes % usual->layout->size_bytes != 0) {
      throw Error(
          fmt::format("a message of {} bytes fills only a part of the datatype DEFAULT: its "
                      "input needs a 'type_remote'",
                      sent.size_bytes));
    }
    if (sent.size_bytes == 0) arrival.layout = nullptr;
  }
  return arrival;
}

// Programs count `nb_elts` in entries as well as in bytes, since PaRSEC's cores never read it.
void check_size_is_known(Run& run, Datum& datum, const Region& own) {
  const std::optional<Region>& usual = run.default_region();
  if (!datum.is_element || !is_null(own.datatype)) return;
  if (!usual || usual->size_bytes <= own.size_bytes) return;
  throw Error(
      fmt::format("cannot tell whether to send the {} bytes of an element's nb_elts or the {} of "
                  "DEFAULT: give its collection a default_dtt, or the output a 'type_remote'",
                  own.size_bytes, usual->size_bytes));
}

Region source_of_write_back(Run& run, Datum& data, const Shapes& shapes) {
  if (shapes.data.is_given) return source_for(run, data, shapes.local, run.region(shapes.data));
  return shapes.local.is_given ? run.region(shapes.local) : run.own_region(data);
}

Handle message_of(Run& run, const Handle& data, const Shapes& shapes) {
  if (shapes.remote.is_given) return pack(data, run.region(shapes.remote));
  if (shapes.local.is_given) {
    const Region part = run.region(shapes.local);
    return part.is_dense() ? pack(data, part) : pack_with_shape(data, part);
  }
  const Region own = run.own_region(*data);
  check_size_is_known(run, *data, own);
  // As in PaRSEC, a tile in a larger array arrives without its gaps.
  const std::optional<Region>& usual = run.default_region();
  const bool is_tile = data->is_element || (usual && usual->size_bytes == own.size_bytes);
  return own.is_dense() || is_tile ? pack(data, own) : pack_with_shape(data, own);
}

}  // namespace

Handle read(Run& run, detail::Element& datum, const Shapes& shapes) {
  if (shapes.local.is_given || shapes.data.is_given) {
    const Region to = target_for(run, shapes.local, shapes.data);
    const Region from = source_for(run, datum, shapes.data, to);
    if (!changes_nothing(run, datum, from, to)) return copy_as(datum, from, to);
  }
  // Relaxed: the collection keeps it alive.
  datum.state.fetch_add(1, std::memory_order_relaxed);
  return Handle(&datum);
}

Handle fresh(Run& run, const Shapes& shapes) {
  const bool has_only_remote = !shapes.local.is_given && !run.default_region();
  return make_buffer(target_for(run, {}, has_only_remote ? shapes.remote : shapes.local));
}

Handle pack_for_write_back(Run& run, const detail::Worker& worker, const Handle& data,
                           const Shapes& shapes) {
  if (!data || worker.is_receiving()) return {};
  return pack(data, source_of_write_back(run, *data, shapes));
}

void write_back(Run& run, const detail::Worker& worker, detail::Element& target, const Handle& data,
                const Shapes& shapes) {
  if (!data) throw Error("NULL cannot be written to a collection");
  if (bytes_of(*data) == bytes_of(target)) return;
  const bool is_packed = worker.is_receiving();
  const Region from =
      is_packed ? dense(data->extent.bytes()) : source_of_write_back(run, *data, shapes);
  Region to = shapes.data.is_given ? run.region(shapes.data) : run.own_region(target);
  if (!shapes.data.is_given && from.size_bytes < to.size_bytes) {
    if (is_packed && !shapes.local.is_given) {
      throw Error("a write-back to part of a tile on another rank needs a 'type' or 'type_data'");
    }
    to = place_in(to, is_packed ? run.region(shapes.local) : from);
  }
  copy_region(*data, from, target, to);
}

const Handle& Sender::packed(const Handle& data) {
  if (!packed_ && data) packed_ = message_of(run_, data, shapes);
  return packed_;
}

Handle Sender::shared(const Handle& data, const Region& from, const Region& to) {
  for (const Made& made : copies_) {
    const bool is_from_there = made.source == data.get() && made.layout == from.layout &&
                               made.offset_bytes == from.offset_bytes &&
                               made.size_bytes == from.size_bytes;
    if (is_from_there && region_of_buffer(*made.copy)->has_bytes_of(to) &&
        can_stand_for(*made.copy, to)) {
      return made.copy.share();
    }
  }
  copies_.push_back(
      {data.get(), from.layout, from.offset_bytes, from.size_bytes, copy_as(*data, from, to)});
  return copies_.back().copy.share();
}

Handle Sender::unpacked(const Handle& message, const Shapes& input) {
  std::optional<CarriedShape> carried = carried_shape(*message);
  const Region sent = carried ? run_.region(std::move(*carried)) : dense(message->extent.bytes());
  const Region from = dense(sent.size_bytes);
  const Region to = arrival_region(run_, sent, input);
  const bool suits = sent.is_dense() && to.has_bytes_of(from) && can_stand_for(*message, to);
  return suits ? message.share() : shared(message, from, to);
}

Handle Sender::converted(const Handle& data, const Shapes& input) {
  Handle here = worker_.is_receiving() ? unpacked(data, input) : data.share();
  // A receiver has no `shapes`: the sender has applied them.
  if (!shapes.local.is_given && !input.local.is_given) return here;
  const Region to = target_for(run_, input.local, shapes.local);
  const Region from = source_for(run_, *here, shapes.local, to);
  if (changes_nothing(run_, *here, from, to)) return here;
  return shared(here, from, to);
}

void Sender::refuse_lost_edge() {
  throw Error(
      "its rank sent an output here, where no guard holds: formulas must agree on all ranks");
}

}  // namespace furl::compat
