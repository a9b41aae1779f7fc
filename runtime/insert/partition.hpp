// A tile that tasks see as blocks. Those are elements of their own, in the tile's host memory.
#pragma once

#include <memory>
#include <vector>

#include "insert/places.hpp"

namespace furl::insert {

struct Partition {
  Place* whole;  ///< Null once they are joined, or the inserter has gone.
  Index rows;    ///< Of blocks, as is the next.
  Index columns;
  /// Column by column, and only on the owner.
  std::vector<detail::Element> elements;

  /// Throws if there is no such block.
  [[nodiscard]] detail::TileName name_of(Index i, Index j) const;
};

/// Both count as writing the tile, and join() as writing the parts.
std::shared_ptr<Partition> split(Execution& execution, Places& places, Place& whole, Index rows,
                                 Index columns);
void join(Execution& execution, Places& places, const std::shared_ptr<Partition>& partition);

}  // namespace furl::insert
