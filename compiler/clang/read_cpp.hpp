// Reads the C and C++ inside a .jdf file.
#pragma once

#include <string>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

/// Fills in Expr::lifted, and warns of bodies that misuse their flows. Does nothing after an error.
/// `flags` are the C++ compiler's. Returns what `check -v` should say of what could not be read.
std::vector<std::string> read_cpp(Program& program, const Source& source,
                                  const std::vector<std::string>& flags, Diagnostics& diagnostics);

}  // namespace furl::compiler
