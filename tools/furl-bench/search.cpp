#include "search.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace furl::bench {

std::vector<Index> tiles_for(Index n) {
  // The best tile grows as the root of the order, until the kernels gain no more.
  const double root = std::sqrt(static_cast<double>(std::clamp<Index>(n, 100, 10'000)));
  std::vector<Index> tiles{32, 48, 64, 96, 128, 160, 192, 256, 320, 384, 480, 640};
  std::erase_if(tiles, [&](Index tile) {
    const double factor = static_cast<double>(tile) / root;
    return factor < 2.2 || factor > 7.5;
  });
  return tiles;
}

Tuning best_tuning(Index n, const std::vector<Index>& tiles, const std::vector<int>& variants,
                   const std::function<double(Index order, Tuning tuning)>& seconds) {
  const Index order = n > 4000 ? n / 2 : n;
  std::map<std::pair<Index, int>, double> known;
  const auto time = [&](Index tile, int variant) {
    const auto [entry, is_new] = known.try_emplace({tile, variant});
    if (is_new) entry->second = seconds(order, {tile, variant});
    return entry->second;
  };
  const int variant = *std::ranges::min_element(
      variants, {}, [&](int each) { return time(tiles[tiles.size() / 2], each); });
  auto tile = std::ranges::min_element(tiles, {}, [&](Index each) { return time(each, variant); });
  if (order < n && tile + 1 != tiles.end() && time(tile[1], variant) < 1.05 * time(*tile, variant))
    ++tile;
  return {*tile, variant};
}

}  // namespace furl::bench
