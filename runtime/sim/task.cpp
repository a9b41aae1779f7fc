#include "sim/task.hpp"

#include <algorithm>
#include <limits>

namespace furl::sim {

double Durations::shortest() const {
  const double never = std::numeric_limits<double>::infinity();
  return std::min({on_core.value_or(never), on_gpu.value_or(never),
                   split.value_or(Split{0, 0, never}).critical_seconds});
}

std::optional<double> Durations::core_seconds() const {
  if (!on_core || !split) return on_core;
  return std::min(*on_core, split->core_seconds);
}

std::vector<detail::Extent> Task::extents() const {
  std::vector<detail::Extent> result;
  for (const auto& value : values) result.push_back(value ? value->extent : detail::Extent{});
  return result;
}

std::size_t Run::Hash::operator()(const core::TaskId& id) const {
  std::size_t hash = id.task_class;
  for (const Index value : id.key) hash = hash * 1'000'003 + static_cast<std::size_t>(value);
  return hash;
}

}  // namespace furl::sim
