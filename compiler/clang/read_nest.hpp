// Reads a function of loops from a C++ file.
#pragma once

#include <string>
#include <vector>

#include "clang/nest.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

/// Clang parses `source` with its real headers, by those of the C++ compiler's `flags` that bear on
/// its meaning. Throws std::runtime_error, naming the cause, if that cannot be done.
Nest read_nest(const Source& source, const std::string& function,
               const std::vector<std::string>& flags);

}  // namespace furl::compiler
