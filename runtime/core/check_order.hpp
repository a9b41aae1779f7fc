// Which tasks of a checked graph have a path of edges between them.
//
// No index answers that cheaply for every graph. Most paths that matter are short, or run along
// the tree of a depth-first search, and is_plainly_before() finds those in bounded time. The rest
// are settled together, by sweeps that each follow 64 tasks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/check_edges.hpp"

namespace furl::core::check {

class Order {
 public:
  /// Is there a path from `first` to `second`?
  struct Query {
    Id first;
    Id second;
    bool shares_first;  ///< Whether other queries are likelier to have its first or its second.
  };

  /// Throws a Fault that shows a cycle, if there is one.
  Order(const Tasks& tasks, const Edges& edges);

  /// Each task comes after those that it waits for.
  [[nodiscard]] std::span<const Id> sorted() const { return sorted_; }

  /// False means that it does not know.
  bool is_plainly_before(Id first, Id second);

  /// The place in `queries` of one that has no path.
  [[nodiscard]] std::optional<std::size_t> find_unordered(std::span<const Query> queries) const;

 private:
  struct Step {
    Id task;
    Id inputs_seen;
  };

  /// One half of a search from both ends.
  struct Front {
    std::vector<Id> tasks;
    std::size_t next = 0;
    std::size_t cost = 0;
  };

  void link_successors();
  void sort_from(Id start, std::vector<Step>& path);
  [[noreturn]] void refuse_cycle(std::span<const Step> path, Id again) const;
  [[nodiscard]] std::span<const Id> successors(Id task) const {
    return {successors_.data() + firsts_[task], successors_.data() + firsts_[task + 1]};
  }
  [[nodiscard]] bool is_in_tree_of(Id task, Id root) const {
    return tree_starts_[root] <= places_[task] && places_[task] <= places_[root];
  }
  bool search(Id first, Id second);
  void sweep(Id from, Id to, bool forward, std::vector<std::uint64_t>& bits) const;
  [[nodiscard]] std::optional<std::size_t> find_unordered(std::span<const Query> queries,
                                                          bool forward) const;

  const Tasks& tasks_;
  const Edges& edges_;
  std::vector<Id> successors_;
  std::vector<Id> firsts_;
  std::vector<Id> sorted_;
  std::vector<Id> places_;       ///< In sorted_, by task.
  std::vector<Id> tree_starts_;  ///< All tasks from this place up to its own lead to the task.

  enum class Seen : std::uint8_t { not_yet, forward, backward };
  std::vector<Seen> seen_;  ///< By task; all `not_yet` between searches.
  Front forward_;
  Front backward_;
};

}  // namespace furl::core::check
