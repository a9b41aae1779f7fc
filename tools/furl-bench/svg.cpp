// The plot: two columns of panels, with bars for each group and curves for those that have some.
#include <fmt/core.h>

#include <cmath>

#include "../common/xml.hpp"
#include "report.hpp"

namespace furl::bench {
namespace {

constexpr double panel_width = 520;
constexpr double margin = 16;
constexpr double line_height = 18;

struct Panel {
  std::string shapes;
  double height = 0;
};

using tools::escaped;

std::string text_at(double x, double y, const std::string& text, const char* style = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, style, escaped(text));
}

std::string line(double x1, double y1, double x2, double y2, const char* colour) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}'/>\n", x1, y1, x2, y2,
                     colour);
}

std::string box(double x, double y, double width, const char* colour) {
  return fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='12' fill='{}'/>\n", x, y,
                     width, colour);
}

// Okabe and Ito's colours, which the colour-blind can tell apart. Peers that never meet share one.
const char* colour_of(const std::string& name) {
  static const std::map<std::string, const char*> colours{
      {"Furl", "#0072b2"},   {"PaRSEC", "#d55e00"}, {"DPLASMA", "#d55e00"},
      {"StarPU", "#009e73"}, {"OpenMP", "#e69f00"}, {"OpenBLAS", "#e69f00"},
      {"oneTBB", "#cc79a7"}, {"MKL", "#cc79a7"},    {"ScaLAPACK", "#56b4e9"}};
  return colours.contains(name) ? colours.at(name) : "#999999";
}

std::string title(const std::string& text) {
  return text_at(0, line_height, text, "font-weight='bold'");
}

// Each bar ends at the median, and has a line from the lowest run to the highest.
Panel bars(const Group& group) {
  constexpr double left = 230;
  constexpr double room = 170;
  double largest = 0;
  for (const Row& row : group.rows) largest = std::max(largest, row.value ? row.value->highest : 0);
  const auto length = [&](double value) { return value > 0 ? room * value / largest : 0; };
  std::string shapes = title(fmt::format("{} ({})", group.work, group.unit));
  double y = line_height;
  for (const Row& row : group.rows) {
    y += line_height;
    shapes += text_at(left - 6, y, row.label(), "text-anchor='end'");
    const auto [median, lowest, highest] = row.value.value_or(Sample{});
    shapes += box(left, y - 10, length(median), colour_of(row.name));
    shapes += line(left + length(lowest), y - 4, left + length(highest), y - 4, "black");
    shapes += text_at(left + length(highest) + 6, y, row.value ? rounded(median) : "not reached");
  }
  for (const auto& [name, value] : group.ratios) {
    y += line_height;
    shapes += text_at(0, y, name + ": " + rounded(value), "font-style='italic'");
  }
  return {shapes, y + margin};
}

// Efficiency over the logarithm of the granularity.
class Axes {
 public:
  static constexpr double left = 44;
  static constexpr double right = 400;
  static constexpr double top = 32;
  static constexpr double bottom = 182;

  explicit Axes(const Group& group) {
    for (const Row& row : group.rows) {
      for (const CurvePoint& point : row.curve) {
        first_ = std::min(first_, static_cast<int>(std::floor(std::log10(point.granularity_us))));
        last_ = std::max(last_, static_cast<int>(std::ceil(std::log10(point.granularity_us))));
      }
    }
  }

  [[nodiscard]] double x(double microseconds) const {
    return std::lerp(left, right, (std::log10(microseconds) - first_) / (last_ - first_));
  }
  static double y(double efficiency) { return std::lerp(bottom, top, efficiency); }

  [[nodiscard]] std::string grid() const {
    std::string shapes;
    for (int percent = 0; percent <= 100; percent += 25) {
      const double level = y(percent / 100.0);
      shapes += line(left, level, right, level, percent == 50 ? "#555555" : "#dddddd");
      shapes += text_at(left - 6, level + 4, fmt::format("{}%", percent), "text-anchor='end'");
    }
    for (int power = first_; power <= last_; ++power) {
      const double tick = std::pow(10, power);
      shapes += line(x(tick), top, x(tick), bottom, "#dddddd");
      shapes += text_at(x(tick), bottom + 16, fmt::format("{:g}", tick), "text-anchor='middle'");
    }
    return shapes + text_at((left + right) / 2, bottom + 32, "task granularity in microseconds",
                            "text-anchor='middle'");
  }

 private:
  int first_ = 0;  // Powers of ten.
  int last_ = 1;
};

Panel curves(const Group& group) {
  const Axes axes(group);
  std::string shapes = title(group.work + ": efficiency") + axes.grid();
  double legend = Axes::top;
  for (const Row& row : group.rows) {
    const char* const colour = colour_of(row.name);
    std::string points;
    for (const auto& [granularity_us, efficiency] : row.curve) {
      const double x = axes.x(granularity_us);
      const double y = Axes::y(efficiency);
      points += fmt::format("{:.1f},{:.1f} ", x, y);
      shapes += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='2.5' fill='{}'/>\n", x, y, colour);
    }
    shapes += fmt::format("<polyline points='{}' fill='none' stroke='{}'/>\n", points, colour);
    shapes += box(Axes::right + 12, legend, 12, colour);
    shapes += text_at(Axes::right + 30, legend + 10, row.name);
    legend += line_height;
  }
  return {shapes, Axes::bottom + 32 + margin};
}

std::vector<Panel> panels_of(const Report& report) {
  std::vector<Panel> panels;
  for (const Group& group : report.groups) {
    if (!group.rows.empty() && !group.rows[0].curve.empty()) panels.push_back(curves(group));
    panels.push_back(bars(group));
  }
  return panels;
}

}  // namespace

std::string as_svg(const Report& report) {
  std::string shapes = text_at(
      margin, margin + 6,
      fmt::format("Bars end at the median of {} run{}. Lines span the lowest to the highest.",
                  report.runs, report.runs == 1 ? "" : "s"));
  double top = 2 * margin;
  double bottom = top;
  int column = 0;
  for (const Panel& panel : panels_of(report)) {
    if (column == 0) top = bottom;
    shapes += fmt::format("<g transform='translate({} {})'>\n{}</g>\n",
                          margin + column * panel_width, top, panel.shapes);
    bottom = std::max(bottom, top + panel.height);
    column = 1 - column;
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
      2 * (panel_width + margin), bottom, shapes);
}

}  // namespace furl::bench
