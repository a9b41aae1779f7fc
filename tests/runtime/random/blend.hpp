// The one operation of the random graphs. It is exact, and any change of order changes its result.
#pragma once

#include <cstdint>

#include <furl/tile.hpp>

namespace random_graphs {

using Word = std::uint64_t;

struct Blend {
  furl::Tile<Word> target;
  bool has_value;  ///< Otherwise the target is not read.
  furl::Tile<const Word> source;
  Word salt;

  FURL_HOST_DEVICE void operator()(furl::Index index) const {
    const furl::Index i = index % target.rows;
    const furl::Index j = index / target.rows;
    const Word kept = has_value ? target(i, j) * 0x9e3779b97f4a7c15U : 0;
    const Word mixed = kept + source(i, j) * 0xd1342543de82ef95U + salt;
    target(i, j) = mixed ^ mixed >> 29;
  }

  void on_host() const {
    for (furl::Index index = 0; index < target.size(); ++index) (*this)(index);
  }
};

}  // namespace random_graphs
