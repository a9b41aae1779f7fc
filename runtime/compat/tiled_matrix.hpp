// What the distributions of a tiled matrix share.
#pragma once

#include <parsec.h>

#include <furl/tile.hpp>

namespace furl::compat::tiles {

using Collection = parsec_data_collection_t;

/// A tile's indices in the whole matrix.
struct Place {
  Index row;
  Index column;
};

template <typename Matrix>
Matrix& as(Collection* collection) {
  return *reinterpret_cast<Matrix*>(collection);
}

inline parsec_data_key_t key_at(Collection* collection, Place place) {
  return place.row + place.column * as<parsec_tiled_matrix_t>(collection).lmt;
}

// A collection's callbacks, from a function of a Place.
template <auto Answer>
auto by_indices(Collection* collection, ...) {
  const auto& matrix = as<parsec_tiled_matrix_t>(collection);
  va_list indices;
  va_start(indices, collection);
  Place place{};
  place.row = va_arg(indices, int) + matrix.i / matrix.mb;
  place.column = va_arg(indices, int) + matrix.j / matrix.nb;
  va_end(indices);
  return Answer(collection, place);
}

template <auto Answer>
auto by_key(Collection* collection, parsec_data_key_t key) {
  const Index rows = as<parsec_tiled_matrix_t>(collection).lmt;
  return Answer(collection, Place{static_cast<Index>(key) % rows, static_cast<Index>(key) / rows});
}

void set_tile_type(parsec_tiled_matrix_t& matrix, int ld);

}  // namespace furl::compat::tiles
