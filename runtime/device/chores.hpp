// What the thread that drives the GPUs has begun, and must try again when tiles have moved.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/worker.hpp"

namespace furl::device {

/// It waits for the directory, and holds one unit of a pool's activity. It returns true once it
/// has been done, or given up, and has given that unit back.
using Chore = std::function<bool(core::Worker&)>;

class Chores {
 public:
  explicit Chores(core::Worker& worker) : worker_(worker) {}

  /// Tries it now, and then until it is done, the more urgent ones first.
  void add(Index priority, Chore chore) {
    if (!chore(worker_)) by_priority_.emplace(priority, std::move(chore));
  }

  /// For one that may wait for other chores, and so must not stand in their way.
  void add_aside(Chore chore) { aside_.push_back(std::move(chore)); }

  /// True if any was done.
  bool try_again() {
    const bool any = try_most_urgent();
    return std::erase_if(aside_, [&](const Chore& chore) { return chore(worker_); }) > 0 || any;
  }

  [[nodiscard]] bool empty() const { return by_priority_.empty() && aside_.empty(); }

 private:
  // They wait for tasks and transfers, never for each other, so the later ones can be left alone.
  bool try_most_urgent() {
    constexpr int most_refusals = 64;
    bool any = false;
    int refusals = 0;
    for (auto next = by_priority_.begin();
         next != by_priority_.end() && refusals < most_refusals;) {
      const bool is_done = next->second(worker_);
      next = is_done ? by_priority_.erase(next) : std::next(next);
      refusals += is_done ? 0 : 1;
      any |= is_done;
    }
    return any;
  }

  core::Worker& worker_;
  std::multimap<Index, Chore, std::greater<>> by_priority_;
  std::vector<Chore> aside_;
};

}  // namespace furl::device
