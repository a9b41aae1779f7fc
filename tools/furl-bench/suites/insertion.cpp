// The cost of an inserted task, and of discovering a graph on a large grid.
#include <fmt/core.h>

#include "compare.hpp"
#include "runtimes.hpp"
#include "shapes.hpp"

namespace furl::bench {
namespace {

// With one worker, Furl also has the inserting thread, and OpenMP does not.
void measure_beside_openmp(const Plan& plan, const std::string& shape, int threads) {
  const auto trial = [&](Index tasks, int repeats) {
    return ShapeTrial{shape, size_for(shape, plan.is_quick ? 1000 : tasks), threads, 0, repeats};
  };
  std::vector<Contestant> field{inserting_runtime(plan).on(trial(500'000, 6))};
  if (plan.has("OpenMP")) field.push_back(best_openmp(plan, trial(6000, 2)).on(trial(25'000, 6)));
  plan.report(
      compare(fmt::format("{}, inserted, {}", shape, threads == 1 ? "1 worker" : "2 workers"),
              Unit::ns_per_task, hold_contest(field, plan.runs)));
}

void measure_flat_memory(const Plan& plan) {
  Group group{"peak memory of an inserted stencil", "MB"};
  for (const Index millions : {1, 10}) {
    const Index tasks = millions * (plan.is_quick ? 10'000 : 1'000'000);
    const Figures run = measure(
        inserting_runtime(plan).on({"stencil", size_for("stencil", tasks), 2, 0, 1}).command);
    group.rows.push_back(single(fmt::format("{} tasks", tasks), run.at("peak_bytes") / 1e6));
  }
  plan.report(group);
}

class Grids {
 public:
  Grids(const Plan& plan, std::string routine)
      : plan_(plan), routine_(std::move(routine)), tiles_(plan.is_quick ? 40 : 320) {}

  // A rank outside the grid only discovers tasks, and one that is the grid also links them all.
  void measure() const {
    const std::vector<Result> fit =
        hold_contest({contestant("outside", 32), contestant("inserted", 1)}, plan_.runs);
    const double discovering = fit[0].cost.median;
    const double linking = fit[1].cost.median - discovering;
    const double tasks = fit[1].figures.at("tasks");
    plan_.report({fmt::format("{}, {} tasks, the model's costs", routine_, tasks),
                  "ns",
                  {single("C_D, to discover a task", 1e9 * discovering / tasks),
                   single("C_R, to link and run one", 1e9 * linking / tasks)}});
    for (const int side : plan_.is_quick ? std::vector{32} : std::vector{1, 2, 4, 8, 16, 32}) {
      Group group = measure_forms(side);
      group.rows.push_back(
          single("N C_D + N C_R / P", 1e3 * (discovering + linking / (side * side))));
      plan_.report(group);
    }
  }

 private:
  [[nodiscard]] Contestant contestant(const std::string& form, int side) const {
    return {form, "",
            fmt::format("OPENBLAS_NUM_THREADS=1 {} discovery {} {} {} {}", plan_.probe(), routine_,
                        form, tiles_, side)};
  }

  [[nodiscard]] Group measure_forms(int side) const {
    std::vector<Contestant> field;
    for (const char* const form : discovery_forms) field.push_back(contestant(form, side));
    Group group{fmt::format("{0}, 1 of {1}x{1} ranks, {2}x{2} tiles", routine_, side, tiles_),
                "ms"};
    const std::vector<Result> results = hold_contest(field, plan_.runs);
    for (const auto& [form, setting, cost, figures] : results) {
      if (figures.at("tasks") != results.front().figures.at("tasks")) {
        throw std::runtime_error(form + " " + routine_ + " has other tasks than the compiled one");
      }
      group.rows.push_back({form, "",
                            Sample{1e3 * cost.median, 1e3 * cost.lowest, 1e3 * cost.highest},
                            cost.median / results.front().cost.median});
    }
    return group;
  }

  const Plan& plan_;
  std::string routine_;
  Index tiles_;
};

}  // namespace

void measure_insertion(const Plan& plan) {
  for (const char* const shape : four_shapes) {
    for (const int threads : {1, 2}) measure_beside_openmp(plan, shape, threads);
  }
  measure_flat_memory(plan);
}

void measure_discovery(const Plan& plan) {
  for (const char* const routine : {"potrf", "geqrf"}) Grids(plan, routine).measure();
}

}  // namespace furl::bench
