// Pairs the transfers that arrive for inserted tasks with those that this rank expects.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <furl/tile.hpp>

namespace furl::comm {

/// Either may come first. Any thread may call it.
template <typename Arrival>
class Rendezvous {
 public:
  void expect(std::span<const Index> key) {
    const std::lock_guard lock(lock_);
    if (auto early = early_.extract(name_in(key))) {
      matched_.push_back(std::move(early.mapped()));
    } else {
      expected_.insert(name_in(key));
    }
  }

  void arrive(std::span<const Index> key, Arrival arrival) {
    const std::lock_guard lock(lock_);
    if (expected_.erase(name_in(key)) > 0) {
      matched_.push_back(std::move(arrival));
    } else {
      early_.emplace(name_in(key), std::move(arrival));
    }
  }

  [[nodiscard]] bool has_news() const {
    const std::lock_guard lock(lock_);
    return !matched_.empty();
  }

  std::vector<Arrival> take_matched() {
    const std::lock_guard lock(lock_);
    return std::exchange(matched_, {});
  }

 private:
  using Name = std::pair<Index, Index>;  ///< The sender, and its sequence number.

  static Name name_in(std::span<const Index> key) { return {key[0], key[1]}; }

  mutable std::mutex lock_;
  std::set<Name> expected_;
  std::map<Name, Arrival> early_;
  std::vector<Arrival> matched_;
};

}  // namespace furl::comm
