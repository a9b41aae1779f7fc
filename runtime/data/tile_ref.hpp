// The words for a tile in a message.
#pragma once

#include <span>
#include <string>

#include <furl/tile_ref.hpp>

namespace furl::data {

/// "tile (3, 2)"
std::string tile_text(std::span<const Index> indices);
std::string tile_text(const detail::TileName& name);

}  // namespace furl::data
