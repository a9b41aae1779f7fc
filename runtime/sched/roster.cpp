#include "sched/roster.hpp"

#include <algorithm>

#include "model/work.hpp"

namespace furl::sched {
namespace {

// Two AVX2 units at 2 GHz.
constexpr Index core_gflops = 32;
// Beyond this the cores could add 3% at most. Beside an H100, which is 65 times 16 of them, they
// made Cholesky 8% slower, and 45% slower with a small pool.
constexpr Index outclassing_ratio = 32;

}  // namespace

Roster::Roster(int core_count)
    : cores(core_count),
      seats(core_count, {Unit::core, 0, 0, core_gflops, 1}),
      architectures{model::one_core} {}

bool Roster::gpus_outclass_cores() const {
  Index of_gpus = 0;
  Index of_cores = 0;
  for (const Seat& seat : seats) {
    if (seat.unit == Unit::gpu) of_gpus += seat.nominal_gflops;
    if (seat.unit == Unit::core) of_cores += seat.nominal_gflops;
  }
  return !insists_on_splitting && of_gpus > outclassing_ratio * of_cores;
}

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
