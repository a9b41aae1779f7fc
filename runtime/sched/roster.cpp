#include "sched/roster.hpp"

#include <algorithm>

#include "model/work.hpp"

namespace furl::sched {
namespace {

// Two AVX2 units at 2 GHz.
constexpr Index core_gflops = 32;

}  // namespace

Roster::Roster(int core_count)
    : cores(core_count),
      seats(core_count, {Unit::core, 0, 0, core_gflops, 1}),
      architectures{model::one_core} {}

void Roster::add_gpu(const std::string& name, Index nominal_gflops, Index depth,
                     const model::Bus& bus) {
  if (!has_gpus()) {
    seats.push_back({Unit::all_cores, 1, 0, cores * core_gflops, 1});
    architectures.push_back(model::split_among(cores));
  }
  if (std::ranges::count(architectures, name) == 0) architectures.push_back(name);
  const auto architecture = std::ranges::find(architectures, name) - architectures.begin();
  buses.push_back(bus);
  seats.push_back({Unit::gpu, static_cast<int>(architecture), static_cast<int>(buses.size()),
                   nominal_gflops, depth});
}

}  // namespace furl::sched
