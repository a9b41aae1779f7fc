// The trees along which one tile reaches several ranks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <furl/settings.hpp>

namespace furl::core {

/// Counting on from the root spreads the forwarding of different roots' tiles.
inline void order_from(int root, std::span<int> ranks) {
  std::ranges::sort(ranks, {}, [&](int rank) { return std::pair(rank < root, rank); });
}

/// Splits the ranks `below` a node among its children, calling `visit(child, its descendants)`.
/// In the binomial tree, numbered from the node, the parent of i is i without its top bit.
template <typename F>
void for_each_child(Broadcast shape, std::span<const int> below, F visit) {
  if (below.empty()) return;
  switch (shape) {
    case Broadcast::star:
      for (const int child : below) visit(child, std::span<const int>{});
      return;
    case Broadcast::chain:
      visit(below.front(), below.subspan(1));
      return;
    case Broadcast::binomial:
      std::vector<int> descendants;
      for (std::size_t child = 1; child <= below.size(); child *= 2) {
        descendants.clear();
        for (std::size_t i = 3 * child; i <= below.size(); i += 2 * child) {
          descendants.push_back(below[i - 1]);
        }
        visit(below[child - 1], std::span<const int>(descendants));
      }
      return;
  }
}

}  // namespace furl::core
