// The workers of one rank, real or simulated.
#pragma once

#include <string>
#include <vector>

#include <furl/tile.hpp>

#include "model/link.hpp"

namespace furl::sched {

enum class Unit { core, all_cores, gpu };

struct Seat {
  Unit unit;
  int architecture;
  int memory;
  Index nominal_gflops;
  Index depth;  ///< How many tasks it may have in hand.
};

struct Roster {
  explicit Roster(int core_count);
  /// The first also brings the worker that stands for all the cores.
  void add_gpu(const std::string& name, Index nominal_gflops, Index depth, const model::Bus& bus);

  [[nodiscard]] bool has_gpus() const { return !buses.empty(); }
  /// Whether a task that is large enough to be split should rather wait for a GPU.
  [[nodiscard]] bool gpus_outclass_cores() const;
  [[nodiscard]] int worker_of_gpu(int gpu) const { return cores + 1 + gpu; }
  [[nodiscard]] int gpu_of(int worker) const { return seats[worker].memory - 1; }

  int cores;
  bool insists_on_splitting = false;  ///< Splitting::always
  std::vector<Seat> seats;
  std::vector<std::string> architectures;  ///< As the models name them.
  std::vector<model::Bus> buses;           ///< For each GPU.
};

}  // namespace furl::sched
