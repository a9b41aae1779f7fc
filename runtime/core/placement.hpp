// Which cores a rank's workers run on.
#pragma once

#include <optional>
#include <vector>

#include "core/network.hpp"

namespace furl::core {

/// Processors, numbered as the operating system does.
using Processors = std::vector<int>;

struct Placement {
  std::vector<Processors> workers;
  int cores = 0;  ///< In this rank's share.
  int host = 0;   ///< Ranks with the same number share memory.
  int hosts = 1;
};

/// Stays within the calling thread's mask, and splits cores that several ranks of a host may use.
/// Collective.
Placement place_workers(Network& network, std::optional<int> threads);

/// Gives each core to one of the ranks that may use it, evenly and in contiguous runs. If some
/// rank would get none, all keep what they have.
std::vector<std::vector<int>> divide_cores(const std::vector<std::vector<int>>& allowed);

/// A failure is not fatal: the thread then runs wherever it may.
void bind_this_thread(const Processors& processors);

}  // namespace furl::core
