// The routines of the dense library that furl-sim can simulate by name.
#pragma once

#include <optional>
#include <string>

#include <furl/context.hpp>

namespace furl::sim {

struct Problem {
  std::string routine;
  char precision = 'd';
  std::optional<Index> order;  ///< One of these two is set.
  std::optional<Index> tiles;
  std::optional<Index> tile;  ///< By default the library's for `order`.
  int grid_rows = 0;
};

bool is_routine(const std::string& name);

/// The context simulates.
void run_routine(Context& context, const Problem& problem);

}  // namespace furl::sim
