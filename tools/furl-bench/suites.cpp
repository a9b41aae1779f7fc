#include "suites.hpp"

#include <fmt/core.h>

#include <cmath>

#include "contest.hpp"

namespace furl::bench {
namespace {

constexpr double megabyte = 1e6;

Index potrf_order(const Plan& plan) { return plan.is_quick ? 1100 : 8000; }

auto potrf_gflops(Index n) {
  return [order = static_cast<double>(n)](double seconds) {
    return order * (order + 1) * (2 * order + 1) / 6 / seconds / 1e9;
  };
}

// The first result is Furl's.
void report_contest(const Plan& plan, const std::string& work, const std::vector<Contestant>& field,
                    const char* unit, const std::function<double(double seconds)>& value) {
  const std::vector<Result> results = hold_contest(field, plan.runs);
  for (const Result& result : results) {
    Row row{work, result.setting.empty() ? result.name : result.name + ", " + result.setting,
            value(result.seconds), unit, result.spread};
    if (&result != &results.front()) row.furl_speedup = result.seconds / results.front().seconds;
    plan.report(row);
  }
}

Contestant tiled(const std::string& name, const std::string& command, Index n,
                 std::initializer_list<Index> tiles, int ranks) {
  Contestant contestant{name, {}, {}};
  for (int rows = 1; rows <= ranks; ++rows) {
    for (const Index tile : tiles) {
      const std::string grid = ranks == 1 ? "" : fmt::format(", grid {}x{}", rows, ranks / rows);
      contestant.add(fmt::format("tile {}{}", tile, grid),
                     fmt::format("{} {} {} {}", command, n, tile, rows));
    }
  }
  return contestant;
}

std::string on_two_ranks(const Plan& plan) { return plan.mpirun + " -np 2 " + plan.self; }

}  // namespace

void measure_tasks(const Plan& plan) {
  // OpenBLAS is only linked here, but its threads would spin through the first tenth of a second.
  const std::string probe = "OPENBLAS_NUM_THREADS=1 " + plan.self + " probe";
  for (const auto& [shape, full, quick] :
       {std::tuple("chain", 2'000'000, 2000), std::tuple("independent", 2'000'000, 2000),
        std::tuple("stencil", 30'000, 30), std::tuple("cholesky_shape", 200, 20)}) {
    const Index n = plan.is_quick ? quick : full;
    const auto tasks = static_cast<double>(tasks_in(shape, n));
    for (const int threads : {1, 2}) {
      const std::string arguments = fmt::format("{} {} {}", shape, n, threads);
      std::vector<Contestant> field{
          {"Furl", {""}, {probe + " furl-shape " + arguments}},
          {"OpenMP depend", {""}, {"OMP_PROC_BIND=true " + probe + " openmp-shape " + arguments}}};
      if (!plan.parsec.empty())
        field.push_back({"PaRSEC", {""}, {shell_word(plan.parsec) + " " + arguments}});
      report_contest(plan, fmt::format("{}, {} thread{}", shape, threads, threads > 1 ? "s" : ""),
                     field, "ns/task", [&](double seconds) { return seconds * 1e9 / tasks; });
    }
  }
}

void measure_potrf(const Plan& plan) {
  const Index n = potrf_order(plan);
  const auto rate = potrf_gflops(n);
  const std::initializer_list<Index> tiles{256, 384, 512};
  report_contest(
      plan, fmt::format("potrf {}, 1 process", n),
      {tiled("Furl", plan.self + " probe furl-potrf", n, tiles, 1),
       {"threaded LAPACK", {""}, {fmt::format("{} probe lapack-potrf {}", plan.self, n)}}},
      "GFlop/s", rate);
  if (plan.mpirun.empty()) return;
  std::vector field{tiled("Furl", on_two_ranks(plan) + " probe furl-potrf", n, tiles, 2)};
  if (plan.has_scalapack) {
    const std::string command =
        "OPENBLAS_NUM_THREADS=1 " + on_two_ranks(plan) + " probe scalapack-potrf";
    field.push_back(tiled("ScaLAPACK", command, n, {64, 128, 192, 256}, 2));
  }
  report_contest(plan, fmt::format("potrf {}, 2 ranks", n), field, "GFlop/s", rate);
}

void measure_hierarchy(const Plan& plan) {
  const Index n = plan.is_quick ? 1024 : 4096;
  const Index tile = n / 2;
  const Index inner_tile = 256;
  Contestant split{"Furl", {}, {}};
  split.add(fmt::format("tile {}, inner {}", tile, inner_tile),
            fmt::format("{} probe furl-split-potrf {} {} {}", plan.self, n, tile, inner_tile));
  const Contestant flat =
      tiled("flat", plan.self + " probe furl-potrf", n, {192, 256, 320, 384, 512}, 1);
  report_contest(plan, fmt::format("potrf {}, hierarchical", n), {split, flat}, "GFlop/s",
                 potrf_gflops(n));
}

void measure_memory(const Plan& plan) {
  const Index tasks = plan.is_quick ? 2'000'000 : 100'000'000;
  for (const char* const shape : {"chain", "independent"}) {
    const Figures run =
        measure(fmt::format("{} probe furl-shape {} {} 2", plan.self, shape, tasks));
    plan.report(
        {fmt::format("{}, {} tasks", shape, tasks), "peak", run.at("peak_bytes") / megabyte, "MB"});
  }
  const Index n = potrf_order(plan);
  const Index tile = 384;
  for (const int ranks : {1, 2}) {
    if (ranks > 1 && plan.mpirun.empty()) return;
    const Figures run = measure(fmt::format("{} probe furl-potrf {} {} 1",
                                            ranks > 1 ? on_two_ranks(plan) : plan.self, n, tile));
    const std::string work = fmt::format("potrf {}, {}", n, ranks > 1 ? "2 ranks" : "1 process");
    plan.report({work, "peak of a rank", run.at("peak_bytes") / megabyte, "MB"});
    plan.report({work, "its share of the matrix", run.at("share_bytes") / megabyte, "MB"});
    if (ranks > 1)
      plan.report({work, "one panel", static_cast<double>(n * tile * 8) / megabyte, "MB"});
  }
}

void measure_scale(const Plan& plan) {
  const Index tiles = plan.is_quick ? 500 : 2000;
  const Figures run = measure(fmt::format("{} probe pretended-rank {} 32", plan.self, tiles));
  const std::string work = fmt::format("1 of 32x32 ranks, {0}x{0} tiles", tiles);
  plan.report({work, "start-up", run.at("startup_seconds") * 1e3, "ms"});
  plan.report({work, "whole run", run.at("seconds") * 1e3, "ms"});
  plan.report({work, "own tasks", run.at("tasks") / 1e6, "million"});
  plan.report({work, "points per own edge", run.at("points") / run.at("edges"), ""});
  plan.report({work, "points per own input", run.at("points") / run.at("inputs"), ""});
}

}  // namespace furl::bench
