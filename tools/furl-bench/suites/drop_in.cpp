// One ScaLAPACK program, with and without libfurl_scalapack preloaded.
#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "compare.hpp"
#include "roster.hpp"
#include "solvers.hpp"

namespace furl::bench {
namespace {

void measure_pair(const Plan& plan, const std::string& routine, Index block) {
  const Index n = plan.order_or(8000);
  const auto command = [&](const std::string& environment, Index order, int grid_rows) {
    return fmt::format("OPENBLAS_NUM_THREADS=1 {} -np 2 env {} {} {} {} {} {}", plan.mpirun,
                       environment, plan.path_of("ScaLAPACK"), routine, order, block, grid_rows);
  };
  // The program's author has chosen the grid that suits ScaLAPACK.
  const int grid_rows =
      time_of(command("", n / 2 + 1, 1)) <= time_of(command("", n / 2 + 1, 2)) ? 1 : 2;
  const double flops = Solvers(plan, routine, n).furl().work;
  const std::vector<Result> results = hold_contest(
      {{"Furl", "preloaded", command("LD_PRELOAD=" + plan.drop_in, n, grid_rows), flops},
       {"ScaLAPACK", "", command("", n, grid_rows), flops}},
      plan.runs);
  Group group = compare(
      fmt::format("pd{} {}, blocks of {}, grid {}x{}", routine, n, block, grid_rows, 2 / grid_rows),
      Unit::gflops, results);
  group.ratios.push_back({"Peak memory over ScaLAPACK's", results[0].figures.at("peak_bytes") /
                                                              results[1].figures.at("peak_bytes")});
  plan.report(group);
}

}  // namespace

// Furl re-tiles the smaller blocks, and works in place on the larger.
void measure_drop_in(const Plan& plan) {
  if (!plan.has("ScaLAPACK")) return fmt::print("\ndrop-in is skipped: ScaLAPACK is absent\n");
  // The loader would only warn, and ScaLAPACK be timed against itself.
  if (!std::filesystem::exists(drop_in_library()))
    throw std::runtime_error(plan.drop_in + " is missing");
  for (const Index block : {64, 240}) {
    for (const char* const routine : {"potrf", "getrf", "geqrf"})
      measure_pair(plan, routine, block);
  }
}

}  // namespace furl::bench
