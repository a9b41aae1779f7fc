// The cost of a task in the four shapes, and of a hop between ranks.
#include <fmt/core.h>

#include <cmath>

#include "compare.hpp"
#include "runtimes.hpp"
#include "shapes.hpp"

namespace furl::bench {
namespace {

// How much a runtime is given to do in one process.
struct Load {
  Index tasks;
  int repeats;
};

using LoadOf = std::function<Load(const std::string& runtime)>;

void add_contestants(std::vector<Contestant>& field, const Plan& plan, ShapeTrial trial,
                     const LoadOf& load_of) {
  trial.n = size_for(trial.shape, load_of("StarPU").tasks / 4);
  for (const Runtime& runtime : runtimes_for(plan, trial)) {
    const Load load = load_of(runtime.name);
    trial.n = size_for(trial.shape, load.tasks);
    trial.repeats = load.repeats;
    field.push_back(runtime.on(trial));
  }
}

// One and two threads are in one contest, since their ratio counts too.
void measure_shapes(const Plan& plan, const std::string& bodies, Index iterations,
                    const LoadOf& load_of) {
  Group gains{fmt::format("Furl on 2 threads over 1, {}", bodies), "speed-up"};
  for (const char* const shape : four_shapes) {
    std::vector<Contestant> field;
    for (const int threads : {1, 2}) {
      add_contestants(field, plan, {shape, 0, threads, iterations, 1}, load_of);
    }
    const std::vector<Result> results = hold_contest(field, plan.runs);
    const std::size_t half = results.size() / 2;
    for (const std::size_t first : {std::size_t{0}, half}) {
      const char* const threads = first == 0 ? "1 thread" : "2 threads";
      Group group = compare(fmt::format("{}, {}, {}", shape, bodies, threads), Unit::ns_per_task,
                            std::span(results).subspan(first, half));
      add_best_peer(group);
      plan.report(group);
    }
    gains.rows.push_back(single(shape, results[0].cost.median / results[half].cost.median));
  }
  plan.report(gains);
}

}  // namespace

void measure_tasks(const Plan& plan) {
  measure_shapes(plan, "empty bodies", 0, [&](const std::string& runtime) -> Load {
    if (plan.is_quick) return {1000, 2};
    // These take microseconds for a task, and no less in a larger graph.
    if (runtime == "StarPU" || runtime == "OpenMP") return {25'000, 2};
    // The fast ones would be over in too short a time to judge.
    return {500'000, runtime == "PaRSEC" ? 2 : 6};
  });
}

void measure_bodies(const Plan& plan) {
  const Index iterations = std::llround(5e-6 / time_of(plan.probe() + " body-iteration"));
  measure_shapes(plan, "5 us bodies", iterations, [&](const std::string& runtime) -> Load {
    if (plan.is_quick) return {200, 1};
    return {10'000, runtime == "Furl" ? 6 : 2};
  });
}

void measure_hops(const Plan& plan) {
  const Index hops = plan.is_quick ? 100 : 50'000;
  const int repeats = 4;
  const std::vector<Result> results = hold_contest(
      {furl_runtime(plan, 2).on({"chain", hops, 1, 0, repeats}),
       {"bare MPI", "", fmt::format("{} bare-messages {} {}", plan.probe(2), hops, repeats),
        static_cast<double>(hops)}},
      plan.runs);
  Group group = compare("chain across 2 ranks", Unit::ns_per_hop, results);
  group.ratios.push_back({"Furl's time over a bare message's", 1 / *group.rows[1].time_ratio});
  plan.report(group);
}

}  // namespace furl::bench
