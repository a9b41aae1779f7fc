#include "shapes.hpp"

#include "command_line.hpp"

namespace furl::bench {

Index tasks_in(const std::string& shape, Index n) {
  if (shape == "chain" || shape == "independent") return n;
  if (shape == "stencil") return stencil_width * n;
  if (shape == "cholesky_shape") {
    if (n > 1'000'000) throw UsageError("cholesky_shape has too many tasks to count");
    return n * (n + 1) * (n + 2) / 6;
  }
  if (shape == "metg_stencil" || shape == "metg_fft") return pattern_width * n;
  if (shape == "metg_tree") {
    const Index growing = std::min(n, pattern_levels);
    return (1 << growing) - 1 + pattern_width * (n - growing);
  }
  throw UsageError("there is no shape '" + shape + "'");
}

Index size_for(const std::string& shape, Index tasks) {
  Index enough = 1;
  while (tasks_in(shape, enough) < tasks) enough *= 2;
  for (Index step = enough / 4; step > 0; step /= 2) {
    if (tasks_in(shape, enough - step) >= tasks) enough -= step;
  }
  return enough;
}

PatternRow last_row_of(const std::string& shape, Index steps) {
  const bool is_tree = shape == "metg_tree";
  const Index levels = shape == "metg_fft" ? pattern_levels : 1;
  PatternRow row{};
  for (Index t = 0; t < steps; ++t) {
    const PatternRow before = row;
    const auto at = [&](Index x) { return x >= 0 && x < pattern_width ? &before[x] : nullptr; };
    const Index reach = 1 << ((t + levels - 1) % levels);
    const Index width = is_tree ? 1 << std::min(t, pattern_levels) : pattern_width;
    for (Index x = 0; x < width; ++x) {
      row[x] = is_tree ? combine(x, nullptr, at(x / 2), nullptr)
                       : combine(x, at(x - reach), at(x), at(x + reach));
    }
  }
  return row;
}

}  // namespace furl::bench
