#include "model/knowledge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace furl::model {
namespace {

std::string shape_text(const Shape& shape) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < shape.operands.size(); i += 3) {
    parts.push_back(fmt::format("{}x{}", shape.operands[i], shape.operands[i + 1]));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string row(const Shape& shape, const History& history) {
  const Sums& sums = history.accepted;
  const double spread = sums.count > 0 ? 100 * sums.deviation() / sums.mean() : 0;
  const std::string rate =
      shape.flops > 0 ? fmt::format("{:.1f}", shape.flops / history.seconds() / 1e9) : "";
  return fmt::format("  {:>7.0f} {:>12.1f} {:>5.0f}% {:>9}  {}{}\n", sums.count,
                     1e6 * history.seconds(), spread, rate, shape_text(shape),
                     history.is_calibrated() ? "" : " (calibrating)");
}

std::string link_text(const Link& link) {
  return fmt::format("{:.1f} us and {:.2f} GB/s", 1e6 * link.latency_seconds,
                     link.bytes_per_second / 1e9);
}

}  // namespace

History& history_for(Histories& histories, const Shape& shape) {
  if (histories.size() >= most_shapes && !histories.contains(shape)) {
    histories.erase(std::ranges::min_element(
        histories, {}, [](const auto& entry) { return entry.second.accepted.count; }));
  }
  return histories[shape];
}

std::string listing(const Knowledge& knowledge) {
  std::string text;
  for (const auto& [subject, histories] : knowledge.kernels) {
    text += fmt::format("{} on {}\n  samples microseconds spread   GFlop/s  operands\n",
                        subject.first, subject.second);
    for (const auto& [shape, history] : histories) text += row(shape, history);
  }
  for (const auto& [gpu, attachment] : knowledge.gpus) {
    const std::string& nearest = attachment.nearest_processors;
    text += fmt::format("{}\n  to it: {}\n  from it: {}\n  nearest processors: {}\n", gpu,
                        link_text(attachment.bus.to_gpu), link_text(attachment.bus.from_gpu),
                        nearest.empty() ? "unknown" : nearest);
  }
  return text;
}

}  // namespace furl::model
