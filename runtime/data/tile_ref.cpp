#include "data/tile_ref.hpp"

#include <fmt/format.h>

#include <span>

#include <furl/context.hpp>
#include <furl/error.hpp>

namespace furl {

std::string data::tile_text(std::span<const Index> indices) {
  return fmt::format("tile ({})", fmt::join(indices, ", "));
}

std::string data::tile_text(const detail::TileName& name) {
  return tile_text(std::span(name.indices).first(name.dimensions));
}

const detail::Element& detail::element_on_host(const TileName& name) {
  if (name.element == nullptr) {
    throw Error(fmt::format("{} is on rank {}, not on rank {}", data::tile_text(name), name.owner,
                            name.context->rank()));
  }
  if (name.element->is_resident()) throw Error(data::tile_text(name) + " is in device memory");
  return *name.element;
}

}  // namespace furl
