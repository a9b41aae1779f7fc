#include "gantt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "../common/xml.hpp"

namespace furl::trace_tool {
namespace {

constexpr int left = 170;
constexpr int columns = 900;
constexpr int width = left + columns + 40;
constexpr double letter_width = 7;
// A row with more is drawn by columns of pixels.
constexpr std::size_t most_slices_drawn = 1500;
constexpr std::size_t most_steps_drawn = 5000;

// Okabe and Ito's colours, which the colour-blind can tell apart, and a few of Tol's.
constexpr std::array palette{"#56b4e9", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#0072b2",
                             "#f0e442", "#882255", "#999933", "#44aa99", "#332288"};
constexpr const char* moving_colour = "#8c8c8c";
constexpr const char* graph_colour = "#d9d9d9";

using tools::escaped;

bool moves_bytes(const Slice& slice) {
  return slice.kind == Kind::message || slice.kind == Kind::transfer;
}

class Chart {
 public:
  Chart(const Trace& trace, Nanoseconds first, Nanoseconds last)
      : trace_(trace), first_(first), last_(std::max(last, first + 1)) {}

  std::string draw(const std::vector<Step>& path) {
    choose_colours();
    draw_rows();
    draw_path(path);
    draw_axis();
    draw_legend(!path.empty());
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1:.0f}' "
        "viewBox='0 0 {0} {1:.0f}' font-family='sans-serif' font-size='12'>\n"
        "<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
        width, y_, shapes_);
  }

 private:
  [[nodiscard]] bool shows(const Slice& slice) const {
    return slice.kind != Kind::arrival && slice.end >= first_ && slice.start <= last_;
  }

  // In pixels from the chart's left edge.
  [[nodiscard]] double column_of(Nanoseconds time) const {
    return columns * static_cast<double>(std::clamp(time, first_, last_) - first_) /
           static_cast<double>(last_ - first_);
  }

  [[nodiscard]] const char* colour_of(const Slice& slice) const {
    if (slice.kind == Kind::graph) return graph_colour;
    return moves_bytes(slice) ? moving_colour : colours_.at(slice.task_class());
  }

  // The busiest classes get the clearest colours.
  void choose_colours() {
    std::map<std::string_view, Nanoseconds> times;
    for (const auto& [id, track] : trace_.tracks) {
      for (const Slice& slice : track.slices) {
        if (!shows(slice) || slice.kind == Kind::graph) continue;
        has_transfers_ |= moves_bytes(slice);
        if (!moves_bytes(slice)) times[slice.task_class()] += slice.end - slice.start;
      }
    }
    for (const auto& [name, time] : times) classes_.push_back(name);
    std::ranges::stable_sort(classes_, std::greater{}, [&](auto name) { return times.at(name); });
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      colours_[classes_[i]] = palette.at(i % palette.size());
    }
  }

  void put_text(double x, double y, std::string_view text, const char* anchor = "start") {
    shapes_ += fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                           escaped(text));
  }

  void draw_slices(const std::vector<const Slice*>& slices, double height) {
    for (const Slice* const slice : slices) {
      const double x = column_of(slice->start);
      const double length = column_of(slice->end) - x;
      shapes_ += fmt::format(
          "<rect x='{:.2f}' y='{:.0f}' width='{:.2f}' height='{}' "
          "fill='{}'><title>{}</title></rect>\n",
          left + x, y_, length > 3 ? length - 0.5 : std::max(length, 0.1), height,
          colour_of(*slice), escaped(slice->name));
      const std::string_view name = slice->name;
      if (slice->kind == Kind::graph &&
          letter_width * static_cast<double>(name.size() + 1) < length) {
        put_text(left + x + 4, y_ + height - 4, name);
      }
    }
  }

  // A column has the colour that fills most of it, and is as high as it was busy.
  void draw_columns(const std::vector<const Slice*>& slices, double height) {
    std::vector<std::map<std::string_view, double>> filled(columns + 1);
    for (const Slice* const slice : slices) {
      const double start = column_of(slice->start);
      const double end = column_of(slice->end);
      for (auto column = static_cast<int>(start); column < end; ++column) {
        filled[column][colour_of(*slice)] +=
            std::min(end, column + 1.0) - std::max(start, 1.0 * column);
      }
    }
    std::vector<std::pair<std::string_view, double>> bars;
    for (const auto& parts : filled) {
      double busy = 0;
      for (const auto& [colour, part] : parts) busy += part;
      const auto most = std::ranges::max_element(parts, {}, [](auto& part) { return part.second; });
      bars.emplace_back(parts.empty() ? "" : most->first, std::round(height * std::min(busy, 1.0)));
    }
    for (auto run = bars.begin(), end = run; run != bars.end(); run = end) {
      end = std::find_if(run, bars.end(), [&](const auto& bar) { return bar != *run; });
      if (run->first.empty()) continue;
      const double bar = std::max(run->second, 1.0);
      shapes_ +=
          fmt::format("<rect x='{}' y='{:.0f}' width='{}' height='{}' fill='{}'/>\n",
                      left + (run - bars.begin()), y_ + height - bar, end - run, bar, run->first);
    }
  }

  void draw_rows() {
    std::vector<std::tuple<int, int, int>> order;
    for (const auto& [id, track] : trace_.tracks)
      order.emplace_back(id.first, track.order, id.second);
    std::ranges::sort(order);
    std::string last_label;
    for (const auto& [rank, place, number] : order) {
      const Track& track = trace_.tracks.at({rank, number});
      std::vector<const Slice*> slices;
      for (const Slice& slice : track.slices) {
        if (shows(slice)) slices.push_back(&slice);
      }
      if (slices.empty()) continue;
      const bool has_ranks = std::get<0>(order.front()) != std::get<0>(order.back());
      const std::string label =
          has_ranks ? fmt::format("rank {}, {}", rank, track.name) : track.name;
      // Further lanes of one track are thin, and have no label.
      const bool is_lane = std::exchange(last_label, label) == label && !slices.front()->computes();
      const double height = is_lane ? 3 : moves_bytes(*slices.front()) ? 11 : 16;
      if (!is_lane) put_text(left - 8, y_ + height / 2 + 4, label, "end");
      slices.size() > most_slices_drawn ? draw_columns(slices, height)
                                        : draw_slices(slices, height);
      middles_[{rank, number}] = y_ + height / 2;
      y_ += height + (is_lane ? 1 : 3);
    }
  }

  void draw_path(const std::vector<Step>& path) {
    std::string points;
    for (std::size_t i = 0; i < path.size(); i += 1 + path.size() / most_steps_drawn) {
      const auto row = middles_.find(path[i].track);
      if (row == middles_.end()) continue;
      for (const Nanoseconds time : {path[i].slice->start, path[i].slice->end}) {
        points += fmt::format("{:.1f},{:.0f} ", left + column_of(time), row->second);
      }
    }
    shapes_ += fmt::format(
        "<polyline fill='none' stroke='black' stroke-width='0.7' points='{}'/>\n", points);
  }

  void draw_axis() {
    const auto span = static_cast<double>(last_ - first_);
    double step = std::pow(10, std::floor(std::log10(span / 4)));
    step *= span / step > 20 ? 5 : span / step > 10 ? 2 : 1;
    for (int tick = 0; tick * step <= span; ++tick) {
      const double x = left + columns * tick * step / span;
      shapes_ += fmt::format("<path d='M{:.1f} {:.0f}v5' stroke='black'/>\n", x, y_);
      put_text(x, y_ + 18, tick == 0 ? "0" : time_text(tick * step), "middle");
    }
    y_ += 42;
  }

  void draw_legend(bool has_path) {
    double x = left;
    const auto add = [&](std::string_view name, const char* colour, int height) {
      const double length = 34 + letter_width * static_cast<double>(name.size());
      if (x > left && x + length > width) {
        x = left;
        y_ += 18;
      }
      shapes_ += fmt::format("<rect x='{:.0f}' y='{:.0f}' width='12' height='{}' fill='{}'/>\n", x,
                             y_ - 5 - height / 2.0, height, colour);
      put_text(x + 17, y_, name);
      x += length;
    };
    for (const std::string_view name : classes_) add(name, colours_.at(name), 12);
    if (has_transfers_) add("data on its way", moving_colour, 12);
    if (has_path) add("critical path", "black", 1);
    y_ += 14;
  }

  const Trace& trace_;
  const Nanoseconds first_;
  const Nanoseconds last_;
  std::vector<std::string_view> classes_;
  std::map<std::string_view, const char*> colours_;
  bool has_transfers_ = false;
  std::map<TrackId, double> middles_;
  std::string shapes_;
  double y_ = 10;
};

}  // namespace

std::string gantt(const Trace& trace, Nanoseconds first, Nanoseconds last,
                  const std::vector<Step>& path) {
  return Chart(trace, first, last).draw(path);
}

}  // namespace furl::trace_tool
