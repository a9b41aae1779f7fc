// What FURL_STATS prints of a Recorder.
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "trace/recorder.hpp"

namespace furl::trace {
namespace {

void add(Totals& sum, const Totals& part) {
  sum.count += part.count;
  sum.ticks += part.ticks;
  sum.bytes += part.bytes;
}

struct Device {
  int tracks = 0;
  Totals all;
  std::map<std::string, Totals> classes;
};

std::string rows_of(const std::string& name, const Device& device, double seconds,
                    double seconds_per_tick) {
  const double available = seconds * device.tracks;
  std::vector<std::pair<std::string, Totals>> classes(device.classes.begin(), device.classes.end());
  std::ranges::stable_sort(classes, std::greater{}, [](auto& each) { return each.second.ticks; });
  std::string text;
  for (const auto& [task_class, totals] : classes) {
    const double busy = static_cast<double>(totals.ticks) * seconds_per_tick;
    text +=
        fmt::format("  {:<7}{:>10}{:>11.4f}{:>6.1f}%{:>12.2f}  {}\n", name, totals.count, busy,
                    100 * busy / available,
                    1e6 * busy / static_cast<double>(std::max<Index>(totals.count, 1)), task_class);
  }
  const double busy = static_cast<double>(device.all.ticks) * seconds_per_tick;
  const double idle = std::max(available - busy, 0.0);
  return text + fmt::format("  {:<7}{:>10}{:>11.4f}{:>6.1f}%{:>12}  idle\n", name, "", idle,
                            100 * idle / available, "");
}

}  // namespace

std::string Recorder::summary(double seconds, double seconds_per_tick) const {
  std::map<std::string, Device, std::greater<>> devices;  // The cores come first.
  std::map<std::string, Totals> moved;
  for (const Stream& stream : streams_) {
    const std::string& place = devices_[stream.track()];
    if (!place.empty()) ++devices[place].tracks;
    for (std::size_t i = 0; i < stream.totals().size(); ++i) {
      const Totals& totals = stream.totals()[i];
      const Label& label = labels_[i];
      if (totals.bytes > 0) add(moved[label.graph.empty() ? label.name : "from ranks"], totals);
      if (place.empty() || (totals.count == 0 && totals.ticks == 0)) continue;
      add(devices[place].all, totals);
      add(devices[place].classes[label.graph + "." + label.name], totals);
    }
  }
  if (seconds <= 0) return "";
  std::string text = "  device      tasks    seconds  share     us each  class\n";
  for (const auto& [name, device] : devices) {
    text += rows_of(name, device, seconds, seconds_per_tick);
  }
  for (const auto& [way, totals] : moved) {
    text += fmt::format("  {} bytes in {} tiles {}\n", totals.bytes, totals.count, way);
  }
  return text;
}

}  // namespace furl::trace
