// Lays out a derived graph as a person would.
#pragma once

#include <string>

#include "syntax/ast.hpp"

namespace furl::compiler::loops {

/// Writes the prologue, `graph_name`, the globals, the assumptions and the classes. A global has a
/// `type`, or else is hidden and has an `initial` value.
std::string write_jdf(const Program& program, bool infers_outputs);

}  // namespace furl::compiler::loops
