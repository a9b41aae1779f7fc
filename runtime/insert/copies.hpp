// Which tiles cross ranks for a task. The owner of a tile always gets its current value, and other
// ranks keep the copies that they have read until it is written.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <furl/settings.hpp>

#include "insert/transfers.hpp"

namespace furl::insert {

/// Every rank that is concerned makes the same calls, and does its own part.
class Copies {
 public:
  Copies(Execution& execution, Transfers& transfers, int rank)
      : execution_(execution), transfers_(transfers), rank_(rank) {}

  /// Before a task on `runner`, which is not the owner. The task follows the result as well.
  NodeRef fetch(Place& place, int runner, std::string_view task);
  /// In its stead, for a task that sets all entries of a tile whose size is known everywhere.
  void provide_room(Place& place, int runner) const;
  /// After a task on `runner` that has written the tile.
  void note_written(Place& place, int runner, std::string_view task);

  /// `ranks` are sorted and distinct, and the owner is not among them.
  void broadcast(Place& place, std::vector<int> ranks, Broadcast shape);

  static void forget(Place& place);

  /// Has an errand write the cell's value to one of our tiles.
  NodeRef store(Place& place, const std::shared_ptr<Cell>& cell, const NodeRef& maker);

 private:
  void receive_copy(Place& place, int sender, Source source, const Purpose& purpose);

  Execution& execution_;
  Transfers& transfers_;
  const int rank_;
};

/// Throws unless the two have one size.
void require_same_size(const detail::Datum& value, const detail::Datum& tile);

}  // namespace furl::insert
