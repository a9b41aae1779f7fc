// A machine that is only described. Its file's format is in docs/simulator.md.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>

#include "model/link.hpp"

namespace furl::sim {

/// GFlop/s by the side of a tile. Between two sides it is interpolated, and beyond them level.
struct Rates {
  std::map<double, double> by_side;

  [[nodiscard]] double at(double side) const;
};

struct Architecture {
  int workers = 0;  ///< In each node.
  // By kernel.
  std::map<std::string, Rates, std::less<>> gflops{};
  std::map<std::string, double, std::less<>> seconds{};
  /// If set, other kernels take what this host's models say for the architecture of that name.
  std::optional<std::string> models{};
};

struct Machine {
  std::string name;  ///< For messages.
  Architecture cpu;
  Architecture gpu{};
  Index gpu_memory_bytes = std::numeric_limits<Index>::max();
  std::optional<model::Link> bus{};  ///< Of each GPU, in each direction.
  int nodes = 1;
  model::Link network{};  ///< Of each node, in each direction.
};

/// "this" is `own_cores` cores with this host's models. Throws an Error that names what is wrong.
Machine read_machine(const std::string& path, int own_cores);

}  // namespace furl::sim
