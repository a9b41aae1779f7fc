// Task Bench's measure: each pattern runs with ever smaller bodies, until little efficiency is
// left.
#include <fmt/core.h>

#include <cmath>

#include "runtimes.hpp"
#include "shapes.hpp"

namespace furl::bench {
namespace {

constexpr int threads = 2;

struct Step {
  double iterations;
  Sample seconds_per_task;

  [[nodiscard]] double rate() const { return iterations / seconds_per_task.median; }
};

struct Descent {
  Runtime runtime;
  std::vector<Step> steps{};
};

// Each run is to take some 10 ms at full efficiency.
ShapeTrial trial_for(const Plan& plan, const std::string& shape, double body_seconds,
                     double iteration_seconds) {
  const Index tasks = std::clamp<Index>(std::llround(threads * 0.01 / body_seconds), 200, 20'000);
  return {shape, size_for(shape, plan.is_quick ? 100 : tasks), threads,
          std::max<Index>(1, std::llround(body_seconds / iteration_seconds)), 3};
}

// In iterations a second, over all runtimes, so that none gains by a low peak of its own.
double peak_rate(const std::vector<Descent>& descents) {
  double peak = 0;
  for (const Descent& descent : descents) {
    for (const Step& step : descent.steps) peak = std::max(peak, step.rate());
  }
  return peak;
}

// Two steps well below half, so that one disturbed step does not end a curve.
bool is_over(const Descent& descent, double peak) {
  const std::vector<Step>& steps = descent.steps;
  return steps.size() >= 2 && steps.back().rate() < 0.3 * peak && steps.end()[-2].rate() < peak / 2;
}

void take_step(const Plan& plan, std::vector<Descent>& descents, const ShapeTrial& trial) {
  const double peak = peak_rate(descents);
  std::vector<Descent*> going;
  std::vector<Contestant> field;
  for (Descent& descent : descents) {
    if (is_over(descent, peak)) continue;
    going.push_back(&descent);
    field.push_back(descent.runtime.on(trial));
  }
  const std::vector<Result> results = hold_contest(field, plan.runs);
  for (std::size_t i = 0; i < going.size(); ++i) {
    going[i]->steps.push_back({static_cast<double>(trial.iterations), results[i].cost});
  }
}

Row row_of(const Descent& descent, double peak) {
  const auto curve = [&](double Sample::*run) {
    std::vector<CurvePoint> points;
    for (const auto& [iterations, seconds] : descent.steps) {
      points.push_back({1e6 * threads * seconds.*run, iterations / seconds.*run / peak});
    }
    return points;
  };
  Row row{descent.runtime.name, descent.runtime.setting, {}, {}, curve(&Sample::median)};
  if (const auto median = metg(row.curve)) {
    const auto [lowest, highest] =
        std::minmax({*median, metg(curve(&Sample::lowest)).value_or(*median),
                     metg(curve(&Sample::highest)).value_or(*median)});
    row.value = {*median, lowest, highest};
  }
  return row;
}

void measure_pattern(const Plan& plan, const std::string& pattern, double iteration_seconds) {
  const auto trial = [&](double microseconds) {
    return trial_for(plan, "metg_" + pattern, microseconds * 1e-6, iteration_seconds);
  };
  std::vector<Descent> descents;
  for (const Runtime& runtime : runtimes_for(plan, trial(8))) descents.push_back({runtime});
  // From 128 microseconds down to a thirty-second of one.
  for (int power = 7; power >= -5; power -= plan.is_quick ? 8 : 1) {
    take_step(plan, descents, trial(std::exp2(power)));
  }
  Group group{fmt::format("METG(50%), {}, {} threads", pattern, threads), "us"};
  for (const Descent& descent : descents) {
    Row row = row_of(descent, peak_rate(descents));
    if (!group.rows.empty() && group.rows[0].value && row.value) {
      row.time_ratio = row.value->median / group.rows[0].value->median;
    }
    group.rows.push_back(row);
  }
  plan.report(group);
}

}  // namespace

void measure_metg(const Plan& plan) {
  const double iteration_seconds = time_of(plan.probe() + " body-iteration");
  for (const char* const pattern : {"stencil", "fft", "tree"}) {
    measure_pattern(plan, pattern, iteration_seconds);
  }
}

}  // namespace furl::bench
