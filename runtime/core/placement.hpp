// Which cores a rank's workers run on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/network.hpp"

namespace furl::core {

/// Processors, numbered as the operating system does.
using Processors = std::vector<int>;

struct Placement {
  std::vector<Processors> workers;
  /// For each worker but the last: the depth, in hwloc's tree, of the smallest object that has both
  /// it and the next.
  std::vector<int> closeness{};
  int cores = 0;  ///< In this rank's share.
  int host = 0;   ///< Ranks with the same number share memory.
  int hosts = 1;

  /// Those of all workers.
  [[nodiscard]] Processors processors() const;
};

/// Stays within the calling thread's mask, and splits cores that several ranks of a host may use.
/// Collective.
Placement place_workers(Network& network, std::optional<int> threads);

/// Gives each core to one of the ranks that may use it, evenly and in contiguous runs. If some
/// rank would get none, all keep what they have.
std::vector<std::vector<int>> divide_cores(const std::vector<std::vector<int>>& allowed);

/// Those on the node of the device at "0000:3b:00.0", or none if that is unknown.
Processors processors_near_device(const std::string& pci_address);

/// A failure is not fatal: the thread then runs wherever it may.
void bind_this_thread(const Processors& processors);

}  // namespace furl::core
