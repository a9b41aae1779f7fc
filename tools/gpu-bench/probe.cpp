#include "probe.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace furl::gpu_bench {
namespace {

using bench::Figures;
using bench::seconds_of;

// `run` computes the result in `host` and returns the seconds that count.
Figures repeat(const Routine& routine, HostMatrix& host, int runs,
               const std::function<double()>& run) {
  std::vector<double> times;
  double worst = 0;
  for (int i = 0; i <= runs; ++i) {
    routine.fill(host);
    const double seconds = run();
    if (i > 0) times.push_back(seconds);
    // Figures travel as text, and streams cannot read a NaN or an infinity.
    const double residual = routine.scaled_residual(host);
    worst =
        std::isfinite(residual) ? std::max(worst, residual) : std::numeric_limits<double>::max();
  }
  std::ranges::sort(times);
  const double median = (times[runs / 2] + times[(runs - 1) / 2]) / 2;
  return {{"seconds", median},
          {"spread", (times.back() - times.front()) / median},
          {"residual", worst}};
}

double time_with_copies(Solver& solver, const SolverCall& call) {
  return seconds_of([&] {
    solver.copy_in();
    call();
    solver.copy_out();
    solver.check_info();
  });
}

double time_resident(Solver& solver, const SolverCall& call) {
  solver.copy_in();
  solver.wait();
  const double seconds = seconds_of([&] {
    call();
    solver.wait();
  });
  solver.copy_out();
  solver.check_info();
  return seconds;
}

Figures probe_cusolver(const Row& row, int runs) {
  HostMatrix host(row.sizes.order, row.sizes.order);
  Solver solver(host, row.routine->part);
  const auto time = row.method == Method::cusolver_resident ? time_resident : time_with_copies;
  Figures best;
  double worst_residual = 0;
  for (const SolverCall& call : row.routine->solver_calls(solver)) {
    const Figures figures = repeat(*row.routine, host, runs, [&] { return time(solver, call); });
    if (best.empty() || figures.at("seconds") < best.at("seconds")) best = figures;
    worst_residual = std::max(worst_residual, figures.at("residual"));
  }
  best["residual"] = worst_residual;
  return best;
}

Settings settings_for(const Row& row) {
  const bool is_flat = row.method == Method::flat;
  Settings settings{.gpus = 1,
                    .gpu_streams = row.streams,
                    .gpu_only = is_flat,
                    .inner_tile = row.sizes.inner_tile,
                    .splitting = is_flat ? Splitting::never : Splitting::when_idle};
  const Index matrix_bytes = row.sizes.order * row.sizes.order * Index{sizeof(double)};
  if (row.has_small_pool) settings.gpu_bytes = matrix_bytes / 4;
  return settings;
}

Figures counts_between(const Statistics& before, const Statistics& after) {
  const auto count = [&](Index Statistics::*field) {
    return static_cast<double>(after.*field - before.*field);
  };
  return {{"cpu_tasks", count(&Statistics::tasks) - count(&Statistics::gpu_tasks)},
          {"gpu_tasks", count(&Statistics::gpu_tasks)},
          {"nested_tasks", count(&Statistics::nested_tasks)},
          {"tiles_in", count(&Statistics::tiles_to_gpus)},
          {"tiles_out", count(&Statistics::tiles_from_gpus)}};
}

Figures probe_furl(const Row& row, int runs) {
  const Index n = row.sizes.order;
  HostMatrix host(n, row.layout == Layout::tile ? row.sizes.tile : n);
  Context context(settings_for(row));
  const MatrixSpec spec{.rows = n, .columns = n, .tile_rows = row.sizes.tile, .layout = row.layout};
  TiledMatrix<double> matrix(context, spec, host.entries());
  Statistics before;
  Figures figures = repeat(*row.routine, host, runs, [&] {
    before = context.statistics();
    return seconds_of([&] { row.routine->run_furl(context, matrix); });
  });
  figures.merge(counts_between(before, context.statistics()));
  return figures;
}

}  // namespace

Figures probe(const Row& row, int runs) {
  return row.is_furl() ? probe_furl(row, runs) : probe_cusolver(row, runs);
}

}  // namespace furl::gpu_bench
