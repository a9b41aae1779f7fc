#include "insert/places.hpp"

namespace furl::insert {

void Users::drop_finished(std::vector<NodeRef>& nodes) {
  std::erase_if(nodes, [](const NodeRef& node) { return !node.is_pending(); });
  nodes.reserve(2 * nodes.size() + 4);
}

Place& Places::add(const detail::TileName& name) {
  if (2 * places_.size() >= slots_.size()) {
    slots_.assign(4 * slots_.size(), {});
    for (Place& place : places_) enter(place);
  }
  Place& place = places_.emplace_back(Place{.value{name.element}, .users{}, .name = name});
  enter(place);
  return place;
}

void Places::enter(Place& place) {
  slots_[slot_of(place.name)] = {&place, place.name.collection, place.name.indices};
}

}  // namespace furl::insert
