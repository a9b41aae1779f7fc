// Follows the data of a checked graph, to find uses that no path of edges orders.
#pragma once

#include <optional>

#include "core/check_order.hpp"

namespace furl::core::check {

struct Race {
  Fault fault;
  bool is_untyped;
  int rank;  ///< One that is sure to find it.
};

/// A race, and one between typed flows if there is any. Throws a Fault if a task names an element
/// that does not exist, or takes one of another rank.
std::optional<Race> find_race(const Tasks& tasks, const Edges& edges, Order& order, int rank);

}  // namespace furl::core::check
