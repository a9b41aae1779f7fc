// Reductions that tasks have contributed to, and that are not yet folded into their tiles.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "insert/copies.hpp"

namespace furl::insert {

struct OpenReduction {
  detail::FoldTile fold;
  std::map<int, Index> shares{};  ///< By rank, their keys in Reductions.

  [[nodiscard]] bool is_all_of(int rank) const { return shares.size() == shares.count(rank); }
};

/// Each rank folds its own partial tiles, and sends the owner one.
class Reductions {
 public:
  Reductions(Execution& execution, Transfers& transfers, int rank)
      : execution_(execution), transfers_(transfers), rank_(rank) {}

  [[nodiscard]] bool empty() const { return shares_.empty(); }

  /// Before a task on `runner` that contributes.
  void open(Place& place, const detail::Argument& argument, int runner);
  /// Gives such a task of ours its operand.
  void contribute(Place& place, Draft& task);
  /// Before any other use of the tile.
  void close(Place& place);
  void close_all();

 private:
  /// What one rank adds to one tile.
  struct Share {
    Place* place;
    int rank;
    std::shared_ptr<Partials> partials{};  ///< Only on that rank.
    Index tasks = 0;
  };

  std::shared_ptr<Partials> make_partials(const Place& place, const detail::Argument& argument);
  void close(const Share& share);
  NodeRef merge(const Share& share);

  Execution& execution_;
  Transfers& transfers_;
  const int rank_;
  /// In the order of their first tasks, which is the same on their two ranks.
  std::map<Index, Share> shares_;
  Index shares_made_ = 0;
};

}  // namespace furl::insert
