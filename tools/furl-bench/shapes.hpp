// The graphs by name: chain, independent, stencil and cholesky_shape, and Task Bench's patterns
// metg_stencil, metg_fft and metg_tree. The files in graphs/ say what their size N means.
#pragma once

#include <array>
#include <string>

#include "body.hpp"

namespace furl::bench {

constexpr Index stencil_width = 64;

/// With as many columns as two threads have, the three patterns would be nearly the same graph.
constexpr Index pattern_levels = 3;
constexpr Index pattern_width = 1 << pattern_levels;
using PatternRow = std::array<Payload, pattern_width>;

inline bool is_pattern(const std::string& shape) { return shape.starts_with("metg_"); }

/// Throws a UsageError if there is no such shape.
Index tasks_in(const std::string& shape, Index n);

/// The least size that has at least `tasks` tasks.
Index size_for(const std::string& shape, Index tasks);

/// What the tasks of a pattern's last step must give, with zeros where it has none.
PatternRow last_row_of(const std::string& shape, Index steps);

}  // namespace furl::bench
