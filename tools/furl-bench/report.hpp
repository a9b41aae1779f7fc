// What a run has found, as a table, JSON or a plot.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "contest.hpp"
#include "metg.hpp"

namespace furl::bench {

struct Row {
  std::string name;
  std::string setting;
  std::optional<Sample> value;         ///< None where a METG was not reached.
  std::optional<double> time_ratio{};  ///< This row's time over that of its group's first.
  std::vector<CurvePoint> curve{};

  [[nodiscard]] std::string label() const { return setting.empty() ? name : name + ", " + setting; }
  /// From the lowest value to the highest, over the median. None for a single figure.
  [[nodiscard]] std::optional<double> spread() const;
};

/// A row for a figure that was measured once.
inline Row single(std::string name, double value) {
  return {std::move(name), "", Sample{value, value, value}};
}

struct Ratio {
  std::string name;
  double value = 0;
};

/// Rows that can be compared.
struct Group {
  std::string work;
  std::string unit;
  std::vector<Row> rows{};
  std::vector<Ratio> ratios{};
};

struct Report {
  int runs = 0;
  std::map<std::string, std::string> absent;  ///< Why each of these peers takes no part.
  std::vector<Group> groups;
};

/// With three digits or more, and no exponent.
std::string rounded(double value);

std::string as_table(const Group& group);
std::string as_json(const Report& report);
std::string as_svg(const Report& report);

}  // namespace furl::bench
