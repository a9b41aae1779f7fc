// The rates of the factorisations and solvers.
#include <fmt/core.h>

#include "compare.hpp"
#include "solvers.hpp"

namespace furl::bench {
namespace {

void measure_order(const Plan& plan, const std::string& routine, Index n) {
  const Solvers solvers(plan, routine, n);
  std::vector<Contestant> field{solvers.furl()};
  if (plan.has("OpenBLAS")) field.push_back(solvers.openblas());
  if (plan.has("MKL")) field.push_back(solvers.mkl());
  if (plan.has("DPLASMA")) field.push_back(solvers.dplasma(tiles_for(n)));
  if (plan.has("StarPU") && routine == "potrf") field.push_back(solvers.starpu(tiles_for(n)));
  field.push_back(solvers.fma_limit());
  Group group = compare(fmt::format("{} {}, 1 process", routine, n), Unit::gflops,
                        hold_contest(field, plan.runs));
  // The limit is no peer.
  const Row limit = group.rows.back();
  group.rows.pop_back();
  add_best_peer(group);
  group.rows.push_back(limit);
  group.ratios.push_back({"Furl's share of the FMA limit", *limit.time_ratio});
  plan.report(group);
}

void report_beside_peers(const Plan& plan, const std::string& work,
                         const std::vector<Contestant>& field) {
  Group group = compare(work, Unit::gflops, hold_contest(field, plan.runs));
  add_best_peer(group);
  plan.report(group);
}

Contestant set_as(const std::string& setting, Contestant contestant) {
  contestant.setting = setting;
  return contestant;
}

}  // namespace

void measure_in_one_process(const Plan& plan, const std::string& routine) {
  measure_order(plan, routine, plan.order_or(8000));
  if (plan.order || plan.is_quick) return;
  for (const Index n : {2000, 500}) measure_order(plan, routine, n);
}

void measure_on_two_ranks(const Plan& plan, const std::string& routine) {
  const Index n = plan.order_or(8000);
  const Solvers solvers(plan, routine, n);
  std::vector<Contestant> field{solvers.furl(2)};
  if (plan.has("ScaLAPACK")) {
    // Its panels are not overlapped with the updates, so it wants smaller blocks.
    const std::vector<Index> large{64, 128, 192, 256, 384};
    field.push_back(solvers.scalapack(n > 4000 ? large : std::vector<Index>{32, 64, 96, 128}));
  }
  report_beside_peers(plan, fmt::format("{} {}, 2 ranks", routine, n), field);
}

void measure_small_tiles(const Plan& plan) {
  constexpr Index tile = 48;
  const Index n = plan.order_or(2000);
  const Solvers solvers(plan, "potrf", n);
  std::vector<Contestant> field{solvers.furl(1, tile)};
  if (plan.has("DPLASMA")) field.push_back(solvers.dplasma({tile}));
  if (plan.has("StarPU")) field.push_back(solvers.starpu({tile}));
  report_beside_peers(plan, fmt::format("potrf {}, tiles of {}", n, tile), field);
}

void measure_mixed(const Plan& plan) {
  const Index n = plan.order_or(8000);
  std::vector<Contestant> field;
  for (const char* const routine : {"gesv_mixed", "gesv"}) {
    field.push_back(set_as(routine, Solvers(plan, routine, n).furl_probe("furl-solve", 0)));
  }
  plan.report(compare(fmt::format("solving {}, 1 process", n), Unit::gflops,
                      hold_contest(field, plan.runs)));
}

void measure_hierarchy(const Plan& plan) {
  const Index n = plan.order_or(4096);
  const Index inner_tile = plan.is_quick ? 64 : 256;
  const Solvers solvers(plan, "potrf", n);
  const Contestant split =
      set_as(fmt::format("inner {}", inner_tile),
             solvers.furl_probe(fmt::format("furl-split-factor {}", inner_tile), (n + 1) / 2));
  const Contestant flat = set_as("flat", solvers.tuned_furl(tiles_for(n)));
  plan.report(compare(fmt::format("potrf {}, hierarchical", n), Unit::gflops,
                      hold_contest({split, flat}, plan.runs)));
}

}  // namespace furl::bench
