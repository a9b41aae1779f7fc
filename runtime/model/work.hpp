// What a task's time depends on, besides where it runs.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include <furl/detail/task.hpp>

#include "core/formulas.hpp"

namespace furl::model {

struct Shape {
  std::vector<Index> operands;  ///< The rows, columns and bytes per entry of each.
  double flops = 0;             ///< 0 if the class does not say.

  /// What regression goes by: the flops, or else the bytes. At least 1.
  [[nodiscard]] double size() const;
  auto operator<=>(const Shape&) const = default;
};

struct Work {
  std::string kernel;  ///< "PotrfGraph[T = double].update#1f3a"
  Shape shape;
  detail::Costs costs;  ///< Finite.

  /// For want of a measurement: the time of its flops, or of a dense kernel on such operands.
  [[nodiscard]] double guess(Index gflops) const;
};

/// `extents` are those of the task's data flows. Throws what the .jdf's costs throw.
Work describe(const detail::Graph& graph, core::TaskView task,
              std::span<const detail::Extent> extents);

// Architectures, as the models name them. A GPU goes by its own name.
inline const std::string one_core = "core";
std::string team_of(int cores);
std::string split_among(int cores);

}  // namespace furl::model
