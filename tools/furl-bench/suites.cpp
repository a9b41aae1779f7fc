#include "suites.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "contest.hpp"

namespace furl::bench {
namespace {

constexpr double megabyte = 1e6;

Index order_of(const Plan& plan) { return plan.is_quick ? 700 : 8000; }

// The leading terms of LAPACK Working Note 41.
auto gflops(const std::string& routine, Index n) {
  const double thirds = routine == "potrf" ? 1 : routine == "geqrf" ? 4 : 2;
  return [flops = thirds / 3 * std::pow(n, 3)](double seconds) { return flops / seconds / 1e9; };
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
                 const std::vector<Index>& tiles, int ranks) {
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

// A quick run only shows that everything works.
std::vector<Index> tiles_to_try(const Plan& plan, const std::vector<Index>& tiles) {
  return plan.is_quick ? std::vector{tiles.front()} : tiles;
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

void measure_factorisation(const Plan& plan, const std::string& routine) {
  const Index n = order_of(plan);
  const auto rate = gflops(routine, n);
  const std::vector<Index> tiles = tiles_to_try(plan, {routine == "geqrf" ? 448 : 224, 384, 512});
  const std::string furl = " probe furl-factor " + routine;
  const std::string work = fmt::format("{} {}", routine, n);
  std::vector<Contestant> field{
      tiled("Furl", plan.self + furl, n, tiles, 1),
      {"threaded LAPACK", {""}, {plan.self + " probe lapack-factor " + work}}};
  for (const std::filesystem::path peer : plan.peers) {
    field.push_back({peer.filename(), {""}, {shell_word(peer) + " " + work}});
  }
  report_contest(plan, work + ", 1 process", field, "GFlop/s", rate);
  if (plan.mpirun.empty()) return;
  field = {tiled("Furl", on_two_ranks(plan) + furl, n, tiles, 2)};
  if (plan.has_scalapack) {
    const std::string command =
        "OPENBLAS_NUM_THREADS=1 " + on_two_ranks(plan) + " probe scalapack-factor " + routine;
    field.push_back(tiled("ScaLAPACK", command, n, tiles_to_try(plan, {64, 128, 192, 256}), 2));
  }
  report_contest(plan, work + ", 2 ranks", field, "GFlop/s", rate);
}

void measure_mixed(const Plan& plan) {
  const Index n = order_of(plan);
  const auto solver = [&](const std::string& routine) {
    return tiled(routine, plan.self + " probe furl-solve " + routine, n,
                 tiles_to_try(plan, {384, 512}), 1);
  };
  report_contest(plan, fmt::format("solving {}, 1 process", n),
                 {solver("gesv_mixed"), solver("gesv")}, "GFlop/s", gflops("getrf", n));
}

void measure_hierarchy(const Plan& plan) {
  const Index n = plan.is_quick ? 1024 : 4096;
  const Index tile = n / 2;
  const Index inner_tile = 256;
  Contestant split{"Furl", {}, {}};
  split.add(
      fmt::format("tile {}, inner {}", tile, inner_tile),
      fmt::format("{} probe furl-split-factor potrf {} {} 1 {}", plan.self, n, tile, inner_tile));
  const Contestant flat =
      tiled("flat", plan.self + " probe furl-factor potrf", n, {192, 256, 320, 384, 512}, 1);
  report_contest(plan, fmt::format("potrf {}, hierarchical", n), {split, flat}, "GFlop/s",
                 gflops("potrf", n));
}

void measure_memory(const Plan& plan) {
  const Index tasks = plan.is_quick ? 2'000'000 : 100'000'000;
  for (const char* const shape : {"chain", "independent"}) {
    const Figures run =
        measure(fmt::format("{} probe furl-shape {} {} 2", plan.self, shape, tasks));
    plan.report(
        {fmt::format("{}, {} tasks", shape, tasks), "peak", run.at("peak_bytes") / megabyte, "MB"});
  }
  const Index n = order_of(plan);
  const double matrix_bytes = std::pow(n, 2) * sizeof(double);
  // With furl-la's default tiles.
  for (const auto& [routine, ranks, tile] : {std::tuple("potrf", 1, 384),
                                             {"potrf", 2, 384},
                                             {"getrf", 1, 384},
                                             {"getrf", 2, 224},
                                             {"geqrf", 1, 448},
                                             {"geqrf", 2, 384},
                                             {"geqrf-panels", 1, 448},
                                             {"geqrf-panels", 2, 384}}) {
    if (ranks > 1 && plan.mpirun.empty()) continue;
    const Figures run =
        measure(fmt::format("{} probe furl-factor {} {} {} 1",
                            ranks > 1 ? on_two_ranks(plan) : plan.self, routine, n, tile));
    const std::string work =
        fmt::format("{} {}, {}", routine, n, ranks > 1 ? "2 ranks" : "1 process");
    plan.report({work, fmt::format("beyond the matrix, tile {}", tile),
                 100 * run.at("extra_bytes") / matrix_bytes, "%"});
    if (std::string_view(routine) == "geqrf") {
      plan.report({work, "T factors", 100 * run.at("t_bytes") / matrix_bytes, "%"});
    }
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
