#include "core/core_groups.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace furl::core {

std::vector<Group> groups_around(int worker, std::span<const int> closeness) {
  std::vector<Group> groups{{0, static_cast<int>(closeness.size()) + 1}};
  while (groups.back().size > 1) {
    const auto [first, size] = groups.back();
    const auto badness = [&, first = first, size = size](int left) {
      return std::pair(closeness[first + left - 1], std::abs(2 * left - size));
    };
    int left = 1;
    for (int other = 2; other < size; ++other) {
      if (badness(other) < badness(left)) left = other;
    }
    groups.push_back(worker < first + left ? Group{first, left} : Group{first + left, size - left});
  }
  return groups;
}

std::size_t best_group(std::span<const GroupOffer> offers, int cores, Index waiting) {
  const auto end_of = [&](const GroupOffer& offer) {
    const Index rounds = waiting / (cores / offer.size) + 1;
    return offer.wait_seconds + static_cast<double>(rounds) * offer.run_seconds;
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < offers.size(); ++i) {
    if (end_of(offers[i]) <= end_of(offers[best])) best = i;
  }
  return best;
}

}  // namespace furl::core
