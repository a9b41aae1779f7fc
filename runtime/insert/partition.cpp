#include "insert/partition.hpp"

#include <fmt/core.h>

#include <furl/error.hpp>

namespace furl::insert {
namespace {

using detail::Extent;
using detail::Mode;

// The first blocks have one entry more than the last.
Index start_of(Index block, Index blocks, Index entries) {
  return block * (entries / blocks) + std::min(block, entries % blocks);
}

Extent extent_of_block(const Partition& partition, const Extent& whole, Index i, Index j) {
  const auto size = [](Index block, Index blocks, Index entries) {
    return start_of(block + 1, blocks, entries) - start_of(block, blocks, entries);
  };
  return {size(i, partition.rows, whole.rows), size(j, partition.columns, whole.columns),
          whole.entry_bytes};
}

// A part's collection is the place of the whole, so a tile that is cut again and again takes no
// more places.
Extent extent_of_part(const detail::TileName& name) {
  const Place& whole = *static_cast<const Place*>(name.collection);
  return extent_of_block(*whole.partition, whole.extent(), name.indices[0], name.indices[1]);
}

// Only now does a tile in device memory have an address on the host.
void attach_parts(Partition& partition, const detail::Datum& whole) {
  const Extent& size = whole.extent;
  for (Index j = 0; j < partition.columns; ++j) {
    for (Index i = 0; i < partition.rows; ++i) {
      const Index skipped = start_of(i, partition.rows, size.rows) +
                            start_of(j, partition.columns, size.columns) * whole.host.ld;
      partition.elements[i + j * partition.rows].attach(
          static_cast<std::byte*>(whole.host.data) + skipped * size.entry_bytes,
          extent_of_block(partition, size, i, j), whole.host.ld);
    }
  }
}

template <typename F>
void for_each_part(Places& places, const Partition& partition, F visit) {
  for (Index j = 0; j < partition.columns; ++j) {
    for (Index i = 0; i < partition.rows; ++i) {
      const detail::TileName name = partition.name_of(i, j);
      visit(places[name], name);
    }
  }
}

}  // namespace

detail::TileName Partition::name_of(Index i, Index j) const {
  if (whole == nullptr) throw Error("these parts have been joined, or their inserter has gone");
  if (i < 0 || i >= rows || j < 0 || j >= columns) {
    throw Error(fmt::format("there is no part ({}, {}) among {} x {}", i, j, rows, columns));
  }
  const detail::TileName& of = whole->name;
  auto* const element =
      whole->is_ours() ? const_cast<detail::Element*>(&elements[i + j * rows]) : nullptr;
  return {whole, {i, j, 0}, 2, of.owner, element, of.context, extent_of_part};
}

std::shared_ptr<Partition> split(Execution& execution, Places& places, Place& whole, Index rows,
                                 Index columns) {
  constexpr Index most_parts = Index{1} << 24;
  if (rows < 1 || columns < 1 || rows > most_parts / columns) {
    throw Error(fmt::format("a tile cannot have {} x {} parts", rows, columns));
  }
  auto partition = std::make_shared<Partition>(Partition{
      &whole, rows, columns, std::vector<detail::Element>(whole.is_ours() ? rows * columns : 0)});
  whole.partition = partition;
  NodeRef attached;
  if (whole.is_ours()) {
    Draft draft = errand<Mode::read_write>(
        execution, "partition",
        [partition](detail::Datum& tile) { attach_parts(*partition, tile); });
    whole.use(draft, true);
    attached = draft.submit();
  }
  for_each_part(places, *partition, [&](Place& part, const detail::TileName& name) {
    part = {.value{name.element}, .name = name, .is_part = true, .is_sized = whole.is_sized};
    part.users.set_writer(attached);
  });
  return partition;
}

// Writing each part on the host also rids the GPUs of their copies.
void join(Execution& execution, Places& places, const std::shared_ptr<Partition>& partition) {
  Place& whole = *partition->whole;
  std::vector<NodeRef> homecomings;
  for_each_part(places, *partition, [&](Place& part, const detail::TileName& /*name*/) {
    part.is_joined = true;
    part.plain = nullptr;
    if (!part.is_ours()) return;
    Draft draft =
        errand<Mode::read_write>(execution, "join", [partition](detail::Datum& /*part*/) {});
    part.use(draft, true);
    homecomings.push_back(draft.submit());
  });
  if (whole.is_ours()) {
    Draft gate(execution);
    for (const NodeRef& homecoming : homecomings) gate.follow(homecoming);
    whole.users.set_writer(gate.submit());
  }
  partition->whole = nullptr;
  whole.partition.reset();
}

}  // namespace furl::insert
