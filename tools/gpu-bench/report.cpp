#include "report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include <nlohmann/json.hpp>

namespace furl::gpu_bench {
namespace {

struct Column {
  const char* title;
  const char* figure;
  const char* format;
  int width;
};

constexpr std::array<Column, 14> columns{{{"N", "order", "{:.0f}", 6},
                                          {"tile", "tile", "{:.0f}", 5},
                                          {"streams", "streams", "{:.0f}", 8},
                                          {"seconds", "seconds", "{:.3f}", 8},
                                          {"spread", "spread", "{:.2f}", 7},
                                          {"TFlop/s", "tflops", "{:.2f}", 8},
                                          {"/copying", "of_vendor_with_copies", "{:.2f}", 9},
                                          {"/resident", "of_vendor_resident", "{:.2f}", 10},
                                          {"cpu", "cpu_tasks", "{:.0f}", 6},
                                          {"gpu", "gpu_tasks", "{:.0f}", 6},
                                          {"nested", "nested_tasks", "{:.0f}", 7},
                                          {"in", "tiles_in", "{:.0f}", 6},
                                          {"out", "tiles_out", "{:.0f}", 6},
                                          {"residual", "residual", "{:.1e}", 9}}};

template <typename F>
void print_line(std::FILE* out, const std::string& routine, const std::string& name, F cell,
                const std::string& verdict) {
  fmt::print(out, "{:<8}{:<30}", routine, name);
  for (const Column& column : columns) fmt::print(out, " {:>{}}", cell(column), column.width - 1);
  fmt::print(out, "  {}\n", verdict);
  std::fflush(out);
}

std::string cell_of(const bench::Figures& figures, const Column& column) {
  const auto found = figures.find(column.figure);
  return found == figures.end() ? "-" : fmt::format(fmt::runtime(column.format), found->second);
}

std::optional<double> quotient(std::optional<double> top, std::optional<double> bottom) {
  return top && bottom ? std::optional(*top / *bottom) : std::nullopt;
}

}  // namespace

Report::Report(std::FILE* out, Machine machine, const Sizes& sizes, int runs)
    : out_(out), machine_(std::move(machine)) {
  fmt::print(
      out_,
      "Double precision, inner tiles of {}; the median of {} after a warm-up run.\n"
      "Resident rows have their matrices in device memory, in LAPACK's layout. The others go from\n"
      "pinned host memory to the same. cuSOLVER has the faster of its two interfaces. cpu, gpu "
      "and\n"
      "nested count tasks; in and out count tiles. Every run's scaled residual must be below "
      "{}.\n\n",
      sizes.inner_tile, runs, residual_limit);
  const auto title = [](const Column& column) { return column.title; };
  print_line(out_, "routine", "method", title, "result");
}

void Report::add(Outcome outcome) {
  Outcome& added = outcomes_.emplace_back(std::move(outcome));
  added.figures["order"] = static_cast<double>(added.row.sizes.order);
  if (added.row.is_furl()) {
    added.figures["tile"] = static_cast<double>(added.row.sizes.tile);
    added.figures["streams"] = added.row.streams;
  }
  if (machine_.is_test_double || !added.fault.empty()) {
    added.figures.erase("seconds");
    added.figures.erase("spread");
  } else {
    add_rates(added);
  }
  const auto cell = [&](const Column& column) { return cell_of(added.figures, column); };
  print_line(out_, added.row.routine->name, added.row.name(), cell,
             added.fault.empty() ? "ok" : added.fault);
}

void Report::add_rates(Outcome& outcome) const {
  const Routine* const routine = outcome.row.routine;
  const double rate = routine->flops(outcome.row.sizes.order) / outcome.figures["seconds"] / 1e12;
  outcome.figures["tflops"] = rate;
  if (const auto other = best_rate(routine, Method::vendor_with_copies)) {
    outcome.figures["of_vendor_with_copies"] = rate / *other;
  }
  if (const auto other = best_rate(routine, Method::vendor_resident)) {
    outcome.figures["of_vendor_resident"] = rate / *other;
  }
}

template <typename Filter>
std::optional<double> Report::best_rate(const Routine* routine, Filter filter) const {
  std::optional<double> best;
  for (const auto& [row, figures, fault] : outcomes_) {
    if (row.routine != routine || !filter(row) || !figures.contains("tflops")) continue;
    best = std::max(best.value_or(0), figures.at("tflops"));
  }
  return best;
}

std::optional<double> Report::best_rate(const Routine* routine, Method method) const {
  return best_rate(routine, [&](const Row& row) { return row.method == method; });
}

std::vector<Report::Verdict> Report::verdicts() const {
  std::vector<Verdict> verdicts;
  for (const Routine* const routine : routines) {
    if (!routine->goals) continue;
    const auto own = best_rate(routine, [](const Row& row) {
      return row.is_furl() && !row.has_small_pool && !row.is_resident;
    });
    const auto small_pool = best_rate(routine, [](const Row& row) { return row.has_small_pool; });
    const auto add = [&](const char* text, double goal, std::optional<double> ratio) {
      verdicts.push_back({fmt::format("{}: {}", routine->name, text), goal, ratio});
    };
    add("Furl's best over cuSOLVER with its copies", routine->goals->of_vendor_with_copies,
        quotient(own, best_rate(routine, Method::vendor_with_copies)));
    add("Furl's best over cuSOLVER on resident data", routine->goals->of_vendor_resident,
        quotient(own, best_rate(routine, Method::vendor_resident)));
    add("Furl with 1/4 pool over Furl's best", routine->goals->small_pool_of_own,
        quotient(small_pool, own));
  }
  return verdicts;
}

void Report::print_goals() const {
  fmt::print(out_, "\n");
  for (const auto& [text, goal, ratio] : verdicts()) {
    const std::string result =
        ratio ? fmt::format("{:.3f}, {}", *ratio, *ratio >= goal ? "met" : "missed") : "-";
    fmt::print(out_, "{:<52}goal {}: {}\n", text, goal, result);
  }
  if (machine_.is_test_double) {
    fmt::print(out_,
               "No speeds are shown: this is the test double, whose times say nothing of a GPU.\n");
  }
}

std::string Report::json() const {
  nlohmann::ordered_json all{{"test_double", machine_.is_test_double}};
  for (const auto& [name, value] : machine_.facts) all["machine"][name] = value;
  for (const auto& [row, figures, fault] : outcomes_) {
    nlohmann::ordered_json object{{"routine", row.routine->name},
                                  {"method", row.name()},
                                  {"order", row.sizes.order},
                                  {"result", fault.empty() ? "ok" : fault}};
    if (row.method == Method::hierarchical) object["inner_tile"] = row.sizes.inner_tile;
    for (const auto& [name, value] : figures) object.emplace(name, value);
    all["rows"].push_back(object);
  }
  for (const auto& [text, goal, ratio] : verdicts()) {
    nlohmann::ordered_json object{{"what", text}, {"goal", goal}};
    if (ratio) object.update({{"ratio", *ratio}, {"met", *ratio >= goal}});
    all["goals"].push_back(object);
  }
  return all.dump(2);
}

int Report::faults() const {
  return static_cast<int>(
      std::ranges::count_if(outcomes_, [](const Outcome& one) { return !one.fault.empty(); }));
}

}  // namespace furl::gpu_bench
