#include "probe.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace furl::gpu_bench {
namespace {

using bench::Figures;
using bench::seconds_of;

// `run` computes the result in `problem` and returns the seconds that count.
Figures repeat(const Routine& routine, Problem& problem, int runs,
               const std::function<double()>& run) {
  std::vector<double> times;
  double worst = 0;
  for (int i = 0; i <= runs; ++i) {
    routine.fill(problem);
    const double seconds = run();
    if (i > 0) times.push_back(seconds);
    // Figures travel as text, and streams cannot read a NaN or an infinity.
    const double residual = routine.scaled_residual(problem);
    problem.apply_q = nullptr;  // It may hold matrices, which must go before their context.
    worst =
        std::isfinite(residual) ? std::max(worst, residual) : std::numeric_limits<double>::max();
  }
  std::ranges::sort(times);
  const double median = (times[runs / 2] + times[(runs - 1) / 2]) / 2;
  return {{"seconds", median},
          {"spread", (times.back() - times.front()) / median},
          {"residual", worst}};
}

double time_with_copies(Solver& solver, const VendorCall& call) {
  return seconds_of([&] {
    solver.copy_in();
    call.enqueue();
    solver.copy_out();
    solver.wait();
  });
}

double time_resident(DeviceCopies& copies, const std::function<void()>& action) {
  copies.copy_in();
  copies.wait();
  const double seconds = seconds_of([&] {
    action();
    copies.wait();
  });
  copies.copy_out();
  copies.wait();
  return seconds;
}

Figures probe_vendor(const Row& row, int runs) {
  Problem problem(row.routine->operands, row.sizes.order, row.sizes.order);
  Solver solver(problem, row.routine->part);
  Figures best;
  double worst_residual = 0;
  for (const VendorCall& call : row.routine->vendor_calls(solver)) {
    const Figures figures = repeat(*row.routine, problem, runs, [&] {
      const double seconds = row.method == Method::vendor_resident
                                 ? time_resident(solver, call.enqueue)
                                 : time_with_copies(solver, call);
      solver.check_info();
      call.collect(problem);
      return seconds;
    });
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

Operands operands_for(Context& context, const Row& row, Problem& problem,
                      const std::optional<DeviceCopies>& copies) {
  const Index n = row.sizes.order;
  const MatrixSpec spec{.rows = n, .columns = n, .tile_rows = row.sizes.tile, .layout = row.layout};
  Operands operands;
  for (HostMatrix& host : problem.matrices) {
    if (copies) {
      const DeviceMemory<double> memory{copies->matrix(operands.size()), host.entries().size()};
      operands.emplace_back(context, spec, memory);
    } else {
      operands.emplace_back(context, spec, host.entries());
    }
  }
  return operands;
}

Figures probe_furl(const Row& row, int runs) {
  const Routine& routine = *row.routine;
  const Index n = row.sizes.order;
  Problem problem(routine.operands, n, row.layout == Layout::tile ? row.sizes.tile : n);
  std::optional<DeviceCopies> copies;  // Before the context takes the rest of the device's memory.
  if (row.is_resident) copies.emplace(problem, routine.part);
  Context context(settings_for(row));
  Operands operands = operands_for(context, row, problem, copies);
  const FurlCall call = row.by_panels ? routine.run_furl_by_panels : routine.run_furl;
  const auto run = [&] { call(context, operands, problem); };
  Figures counts;
  Figures figures = repeat(routine, problem, runs, [&] {
    const Statistics before = context.statistics();
    const double seconds = copies ? time_resident(*copies, run) : seconds_of(run);
    counts = counts_between(before, context.statistics());
    return seconds;
  });
  figures.merge(counts);
  return figures;
}

}  // namespace

Figures probe(const Row& row, int runs) {
  return row.is_furl() ? probe_furl(row, runs) : probe_vendor(row, runs);
}

}  // namespace furl::gpu_bench
