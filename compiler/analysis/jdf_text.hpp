// From trees back to JDF, within the grammar that PaRSEC also accepts.
#pragma once

#include <string>

#include "syntax/ast.hpp"

namespace furl::compiler {

/// Two formulas of one scope that have the same text have the same value.
std::string formula_text(const Expr& expr);

/// An output to tasks, from its arrow on.
std::string output_text(const Dependency& output);

}  // namespace furl::compiler
