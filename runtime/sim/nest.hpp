// Learns what graphs a simulated task splits into, by running its RECURSIVE body.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <furl/nested.hpp>

#include "sim/task.hpp"

namespace furl::sim {

/// One tile's memory, which stands in for all the tiles that RECURSIVE bodies see. Each of its
/// entries is a small positive number, in any precision.
class StandIn {
 public:
  void* at_least(Index bytes);
  /// After a body that may have written to it.
  void restore();

 private:
  std::vector<std::vector<std::byte>> sizes_;  ///< Views of the outgrown ones may still be about.
};

class Nest final : public Nested {
 public:
  /// Throws what the body throws.
  Nest(const Task& task, Context& context, Index inner_tile, StandIn& stand_in);

  [[nodiscard]] Index inner_tile() const override { return inner_tile_; }
  /// Then the body has done the task's work itself.
  [[nodiscard]] bool is_empty() const { return graphs_.empty(); }
  /// The next of its graphs, which lasts until the next call; or null.
  Run* start_next(Task& parent);

  double began_at = 0;

 private:
  [[nodiscard]] Context& context() const override { return context_; }
  void check(const detail::Split& /*split*/) const override {}
  void keep(detail::Object object) override { kept_.push_back(std::move(object)); }
  void add(detail::Graph graph) override { graphs_.push_back(std::move(graph)); }

  Context& context_;
  Index inner_tile_;
  std::vector<detail::Object> kept_;
  std::vector<detail::Graph> graphs_;
  std::size_t started_ = 0;
  std::unique_ptr<Run> running_;
};

}  // namespace furl::sim
