#include "insert/places.hpp"

namespace furl::insert {

Place& Places::add(const detail::TileName& name) {
  if (4 * places_.size() >= slots_.size()) {
    slots_.assign(4 * slots_.size(), nullptr);
    by_element_.assign(slots_.size(), nullptr);
    for (Place& place : places_) slots_[slot_of(place.name)] = &place;
  }
  Place& place = places_.emplace_back(Place{.value{name.element}, .name = name});
  slots_[slot_of(name)] = &place;
  return place;
}

}  // namespace furl::insert
