#include "model/work.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace furl::model {
namespace {

// GCC ends a function's spelling in "[with T = double]", and Clang in "[T = double]".
std::string template_arguments(const detail::GraphInfo& graph) {
  const std::string_view spelling = graph.spelling();
  const std::size_t bracket = spelling.find(" [");
  if (bracket == std::string_view::npos) return "";
  const std::string_view inside = spelling.substr(bracket + 2);
  return fmt::format("[{}", inside.substr(inside.starts_with("with ") ? 5 : 0));
}

}  // namespace

double Shape::size() const {
  Index bytes = 0;
  for (std::size_t i = 0; i + 2 < operands.size(); i += 3) {
    bytes += operands[i] * operands[i + 1] * operands[i + 2];
  }
  return std::max(flops > 0 ? flops : static_cast<double>(bytes), 1.0);
}

double Work::guess(Index gflops) const {
  double flops = costs.flops;
  for (std::size_t i = 0; costs.flops < 0 && i < shape.operands.size(); i += 3) {
    const auto rows = static_cast<double>(shape.operands[i]);
    const auto columns = static_cast<double>(shape.operands[i + 1]);
    flops = std::max(flops, 2 * rows * columns * std::min(rows, columns));
  }
  return std::max(flops, 1.0) / (1e9 * static_cast<double>(gflops));
}

Work describe(const detail::Graph& graph, core::TaskView task,
              std::span<const detail::Extent> extents) {
  const detail::ClassInfo& info = graph.info->classes[task.task_class];
  Work work;
  work.kernel = fmt::format("{}{}.{}#{:04x}", graph.info->name, template_arguments(*graph.info),
                            info.name, info.fingerprint);
  detail::Costs& costs = work.costs;
  if (info.costs != nullptr)
    costs = info.costs(graph.object.get(), task.key.data(), extents.data());
  for (double* const cost : {&costs.flops, &costs.core_seconds, &costs.gpu_seconds, &costs.cores}) {
    if (!std::isfinite(*cost)) *cost = -1;
  }
  work.shape.flops = std::max(std::round(costs.flops), 0.0);
  for (const auto& [rows, columns, entry_bytes] : extents) {
    work.shape.operands.insert(work.shape.operands.end(), {rows, columns, entry_bytes});
  }
  return work;
}

std::string team_of(int cores) { return cores == 1 ? one_core : fmt::format("{} cores", cores); }

std::string split_among(int cores) { return team_of(cores) + ", split"; }

}  // namespace furl::model
