// Finds a peer's best tile without trying everything at full size.
#pragma once

#include <functional>
#include <vector>

#include <furl/tile.hpp>

namespace furl::bench {

struct Tuning {
  Index tile = 0;
  int variant = 0;  ///< Whatever else the peer has to choose: a grid, an inner block, a scheduler.
};

/// The tiles that are worth trying at order `n`, from the smallest up. There is at least one.
std::vector<Index> tiles_for(Index n);

/// Chooses the variant with the middle tile, and then the tile. A large order is halved for this,
/// which favours small tiles, so the next larger one then wins if it is less than 5% behind.
/// `seconds(order, tuning)` is asked nothing twice, and nothing if there is no choice.
Tuning best_tuning(Index n, const std::vector<Index>& tiles, const std::vector<int>& variants,
                   const std::function<double(Index order, Tuning tuning)>& seconds);

}  // namespace furl::bench
