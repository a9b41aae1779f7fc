// Refuses a graph that is far larger than anyone writes, before passes whose time is quadratic.
#pragma once

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

void check_limits(const Program& program, Diagnostics& diagnostics);

}  // namespace furl::compiler
