// From a nest of loops to the text of a .jdf file that computes the same.
#pragma once

#include <optional>
#include <string>

#include "clang/nest.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

enum class Outputs { inferred_if_possible, written };

/// Gives nothing if the nest is refused, and then reports why, at places in the C++.
std::optional<std::string> derive_jdf(const Nest& nest, Diagnostics& diagnostics,
                                      Outputs outputs = Outputs::inferred_if_possible);

}  // namespace furl::compiler
