// Chooses between the cores and unequal GPUs by their load, as in the talk "Hierarchical DAG" by Wu
// and others.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <furl/tile.hpp>

namespace furl::sched {

/// Somewhere that a task could run.
struct Candidate {
  Index tasks = 0;  ///< That it has been given and has not finished.
  Index rate = 1;   ///< In any unit that all share.
  bool has_input = false;
};

/// The one that would finish the task first, if all tasks were alike; having an input counts as
/// being 1.2 times as fast. A tie goes to the less loaded, and then to the first.
inline std::size_t choose(std::span<const Candidate> candidates) {
  const auto speed = [](const Candidate& c) { return c.rate * (c.has_input ? 6 : 5); };
  const auto is_better = [&](const Candidate& a, const Candidate& b) {
    const Index lead = (b.tasks + 1) * speed(a) - (a.tasks + 1) * speed(b);
    return lead != 0 ? lead > 0 : a.tasks * b.rate < b.tasks * a.rate;
  };
  return std::ranges::min_element(candidates, is_better) - candidates.begin();
}

}  // namespace furl::sched
