// The Cholesky that is derived from loops, beside the written one.
#include <fmt/core.h>

#include "compare.hpp"
#include "solvers.hpp"

namespace furl::bench {
namespace {

void measure_pair(const Plan& plan, Index n, Index tile, int ranks) {
  Contestant written = Solvers(plan, "potrf", n).furl(ranks, tile);
  written.setting = "written";
  Contestant derived = written;
  derived.setting = "from loops";
  const std::string_view probe = " furl-factor ";
  derived.command.replace(derived.command.rfind(probe), probe.size(), " derived-factor ");
  const std::string tiles = tile == 0 ? "" : fmt::format(", tiles of {}", tile);
  plan.report(compare(fmt::format("potrf {} from loops{}, {}", n, tiles,
                                  ranks == 1 ? "1 process" : fmt::format("{} ranks", ranks)),
                      Unit::gflops, hold_contest({written, derived}, plan.runs)));
}

}  // namespace

void measure_loops(const Plan& plan) {
  if (!HAS_LOOPS) return fmt::print("\nloops is skipped: furlc was built without Clang\n");
  measure_pair(plan, plan.order_or(8000), 0, 1);
  measure_pair(plan, plan.order_or(2000), 48, 1);
  if (!plan.mpirun.empty()) measure_pair(plan, plan.order_or(8000), 0, 2);
}

}  // namespace furl::bench
