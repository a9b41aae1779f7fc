#include "report.hpp"

#include <fmt/core.h>

#include <cmath>

#include <nlohmann/json.hpp>

namespace furl::bench {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Row& row) {
  Json object{{"name", row.name}, {"setting", row.setting}, {"median", nullptr}};
  if (row.value) object["median"] = row.value->median;
  if (const auto spread = row.spread()) {
    object["lowest"] = row.value->lowest;
    object["highest"] = row.value->highest;
    object["spread"] = *spread;
  }
  if (row.time_ratio) object["time_ratio"] = *row.time_ratio;
  for (const auto& [granularity_us, efficiency] : row.curve) {
    object["curve"].push_back({{"granularity_us", granularity_us}, {"efficiency", efficiency}});
  }
  return object;
}

}  // namespace

std::optional<double> Row::spread() const {
  if (!value || value->lowest == value->highest) return {};
  return (value->highest - value->lowest) / value->median;
}

std::string rounded(double value) {
  const double size = std::abs(value);
  return fmt::format("{:.{}f}", value, size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3);
}

std::string as_table(const Group& group) {
  std::string text = fmt::format("{:<50}{:>14}", group.work, group.unit);
  const bool has_ratios =
      std::ranges::any_of(group.rows, [](auto& row) { return row.time_ratio.has_value(); });
  if (has_ratios) text += fmt::format("{:>8}{:>12}", "spread", "time ratio");
  for (const Row& row : group.rows) {
    text += fmt::format("\n  {:<48}{:>14}", row.label(),
                        row.value ? rounded(row.value->median) : "not reached");
    const auto spread = row.spread();
    if (!spread && !row.time_ratio) continue;
    text += fmt::format("{:>8}", spread ? fmt::format("{:.0f}%", 100 * *spread) : "");
    if (row.time_ratio) text += fmt::format("{:>12}", rounded(*row.time_ratio));
  }
  for (const auto& [name, value] : group.ratios) {
    text += fmt::format("\n  {}: {}", name, rounded(value));
  }
  return text + "\n";
}

std::string as_json(const Report& report) {
  Json groups = Json::array();
  for (const Group& group : report.groups) {
    Json object{{"work", group.work}, {"unit", group.unit}};
    for (const Row& row : group.rows) object["rows"].push_back(json_of(row));
    for (const auto& [name, value] : group.ratios) object["ratios"][name] = value;
    groups.push_back(object);
  }
  return Json{{"runs", report.runs}, {"absent", report.absent}, {"groups", groups}}.dump(1) + "\n";
}

}  // namespace furl::bench
