// The groups of cores that may run a parallel task, and the choice among them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <furl/tile.hpp>

namespace furl::core {

/// Workers with consecutive numbers.
struct Group {
  int first;
  int size;

  bool operator==(const Group&) const = default;
};

/// The groups that contain `worker`, from all the workers down to itself alone. Each is cut from
/// the one before where its cores share least, and as near the middle as may be. `closeness` has,
/// for each worker but the last, how much it shares with the next: see Placement.
std::vector<Group> groups_around(int worker, std::span<const int> closeness);

struct GroupOffer {
  int size;
  double wait_seconds;  ///< Until its last member is free.
  double run_seconds;
};

/// The group with which `cores` would soonest be done with this task and `waiting` more like it.
/// A tie goes to the later.
std::size_t best_group(std::span<const GroupOffer> offers, int cores, Index waiting);

}  // namespace furl::core
