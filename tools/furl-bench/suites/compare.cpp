#include "compare.hpp"

#include <fmt/core.h>

namespace furl::bench {
namespace {

Sample in_unit(const Sample& cost, Unit unit) {
  const auto [median, lowest, highest] = cost;
  if (unit == Unit::gflops) return {1e-9 / median, 1e-9 / highest, 1e-9 / lowest};
  return {1e9 * median, 1e9 * lowest, 1e9 * highest};
}

// A probe that chooses for itself says what it chose.
std::string setting_of(const Result& result) {
  std::string setting = result.setting;
  const auto add = [&](const char* figure, const char* before, const char* after) {
    if (!result.figures.contains(figure)) return;
    setting += fmt::format("{}{}{}{}", setting.empty() ? "" : ", ", before,
                           result.figures.at(figure), after);
  };
  add("tile", "tile ", "");
  add("vector_bits", "", "-bit vectors");
  return setting;
}

}  // namespace

Group compare(const std::string& work, Unit unit, std::span<const Result> results) {
  Group group{work, unit == Unit::gflops       ? "GFlop/s"
                    : unit == Unit::ns_per_hop ? "ns/hop"
                                               : "ns/task"};
  for (const Result& result : results) {
    Row row{result.name, setting_of(result), in_unit(result.cost, unit)};
    if (!group.rows.empty()) row.time_ratio = result.cost.median / results.front().cost.median;
    group.rows.push_back(row);
  }
  return group;
}

void add_best_peer(Group& group) {
  const Row* best = nullptr;
  for (const Row& row : group.rows) {
    if (row.time_ratio && (best == nullptr || row.time_ratio < best->time_ratio)) best = &row;
  }
  if (best != nullptr)
    group.ratios.push_back({"Furl's speed over the best peer's", *best->time_ratio});
}

}  // namespace furl::bench
