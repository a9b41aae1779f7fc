// How Furl's time and memory follow the size of the work.
#include <fmt/core.h>

#include <cmath>

#include "compare.hpp"
#include "runtimes.hpp"
#include "shapes.hpp"
#include "solvers.hpp"

namespace furl::bench {
namespace {

constexpr double megabyte = 1e6;

void report_growth(const Plan& plan, const std::string& work, Unit unit,
                   const std::vector<Contestant>& small_and_large) {
  std::vector<Result> results = hold_contest(small_and_large, plan.runs);
  const auto peak = [&](int i) { return results[i].figures.at("peak_bytes"); };
  for (const int i : {0, 1}) results[i].setting += fmt::format(", {:.0f} MB", peak(i) / megabyte);
  Group group = compare(work, unit, results);
  group.ratios = {
      {unit == Unit::gflops ? "Growth of the time per flop" : "Growth of the time per task",
       *group.rows[1].time_ratio},
      {"Growth of the peak memory", peak(1) / peak(0)}};
  plan.report(group);
}

void measure_more_tasks(const Plan& plan, const std::string& shape) {
  const Index tasks = plan.is_quick ? 1000 : 500'000;
  std::vector<Contestant> field;
  for (const int times : {1, 10}) {
    const Index n = size_for(shape, times * tasks);
    field.push_back(furl_runtime(plan).on({shape, n, 2, 0, times == 1 ? 6 : 2}));
    field.back().setting = fmt::format("{} tasks", tasks_in(shape, n));
  }
  report_growth(plan, shape + ", ten times the tasks, 2 threads", Unit::ns_per_task, field);
}

void measure_larger_matrix(const Plan& plan, const std::string& routine) {
  const Index small = plan.order.value_or(plan.is_quick ? 150 : 2000);
  const Index large = std::llround(std::sqrt(10) * static_cast<double>(small));
  std::vector<Contestant> field;
  for (const Index n : {small, large}) {
    field.push_back(Solvers(plan, routine, n).furl());
    field.back().setting = fmt::format("N {}", n);
  }
  report_growth(plan, routine + ", ten times the matrix's memory", Unit::gflops, field);
}

void measure_memory_beside_matrix(const Plan& plan, int ranks) {
  const Index n = plan.order_or(8000);
  const double percent = std::pow(n, 2) * sizeof(double) / 100;
  Group group{
      fmt::format("memory beyond a matrix of {}, {}", n, ranks > 1 ? "2 ranks" : "1 process"), "%"};
  for (const std::string routine : {"potrf", "getrf", "geqrf", "geqrf-panels"}) {
    const Figures run = recall_or_measure(Solvers(plan, routine, n).furl(ranks).command);
    group.rows.push_back(single(fmt::format("{}, tile {}", routine, run.at("tile")),
                                run.at("extra_bytes") / percent));
    if (routine == "geqrf") {
      group.rows.push_back(single("and its T factors", run.at("t_bytes") / percent));
    }
  }
  plan.report(group);
}

}  // namespace

void measure_growth(const Plan& plan) {
  for (const char* const shape : four_shapes) measure_more_tasks(plan, shape);
  for (const char* const routine : {"potrf", "getrf", "geqrf"})
    measure_larger_matrix(plan, routine);
}

void measure_memory(const Plan& plan) {
  const Index tasks = plan.is_quick ? 100'000 : 100'000'000;
  Group group{fmt::format("peak memory of {} tasks", tasks), "MB"};
  for (const char* const shape : {"chain", "independent"}) {
    const Figures run = measure(furl_runtime(plan).on({shape, tasks, 2, 0, 1}).command);
    group.rows.push_back(single(shape, run.at("peak_bytes") / megabyte));
  }
  plan.report(group);
  measure_memory_beside_matrix(plan, 1);
  if (!plan.mpirun.empty()) measure_memory_beside_matrix(plan, 2);
}

void measure_scale(const Plan& plan) {
  const Index tiles = plan.is_quick ? 500 : 2000;
  const Figures run = measure(fmt::format("{} pretended-rank {} 32", plan.probe(), tiles));
  const std::string work = fmt::format("1 of 32x32 ranks, {0}x{0} tiles", tiles);
  plan.report({work,
               "ms",
               {single("start-up", run.at("startup_seconds") * 1e3),
                single(fmt::format("all its {} tasks", run.at("tasks")), run.at("seconds") * 1e3)},
               {{"Points per own edge", run.at("points") / run.at("edges")},
                {"Points per own input", run.at("points") / run.at("inputs")}}});
}

}  // namespace furl::bench
