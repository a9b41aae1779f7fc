#include "runtimes.hpp"

#include <fmt/core.h>

#include "shapes.hpp"

namespace furl::bench {
namespace {

// Where OpenBLAS is only linked, its threads would spin through the first tenth of a second.
const std::string no_blas_threads = "OPENBLAS_NUM_THREADS=1 ";

Runtime fastest(const Plan& plan, const std::vector<Runtime>& choices, const ShapeTrial& trial) {
  if (plan.is_quick) return choices.front();
  std::vector<double> times;
  for (const Runtime& choice : choices) times.push_back(time_of(choice.on(trial).command));
  return choices[std::ranges::min_element(times) - times.begin()];
}

std::vector<Runtime> openmp_windows(const Plan& plan) {
  std::vector<Runtime> choices;
  for (const int window : {64, 16, 256}) {
    choices.push_back({"OpenMP", fmt::format("window {}", window),
                       fmt::format("OMP_PROC_BIND=true {} {}", plan.path_of("OpenMP"), window)});
  }
  return choices;
}

std::vector<Runtime> starpu_schedulers(const Plan& plan) {
  std::vector<Runtime> choices;
  for (const char* const scheduler : {"lws", "eager"}) {
    choices.push_back({"StarPU", scheduler,
                       fmt::format("{}STARPU_SILENT=1 STARPU_SCHED={} {} shape", no_blas_threads,
                                   scheduler, plan.path_of("StarPU"))});
  }
  return choices;
}

}  // namespace

Contestant Runtime::on(const ShapeTrial& trial) const {
  const auto& [shape, n, threads, iterations, repeats] = trial;
  return {name, setting,
          fmt::format("{} {} {} {} {} {}", program, shape, n, threads, iterations, repeats),
          static_cast<double>(tasks_in(shape, n))};
}

Runtime furl_runtime(const Plan& plan, int ranks) {
  return {"Furl", "", no_blas_threads + plan.probe(ranks) + " furl-shape"};
}

Runtime inserting_runtime(const Plan& plan) {
  return {"Furl", "inserted", no_blas_threads + plan.probe() + " inserted-shape"};
}

Runtime best_openmp(const Plan& plan, const ShapeTrial& trial) {
  return fastest(plan, openmp_windows(plan), trial);
}

std::vector<Runtime> runtimes_for(const Plan& plan, const ShapeTrial& trial) {
  std::vector<Runtime> runtimes{furl_runtime(plan)};
  for (const char* const name : {"PaRSEC", "oneTBB"}) {
    if (plan.has(name)) runtimes.push_back({name, "", plan.path_of(name)});
  }
  if (plan.has("OpenMP")) runtimes.push_back(best_openmp(plan, trial));
  if (plan.has("StarPU")) runtimes.push_back(fastest(plan, starpu_schedulers(plan), trial));
  return runtimes;
}

}  // namespace furl::bench
