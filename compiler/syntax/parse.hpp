// From the text of a .jdf file to its tree.
#pragma once

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

/// Goes on after a syntax error to find more. The tree then lacks the faulty parts.
Program parse(const Source& source, Diagnostics& diagnostics);

}  // namespace furl::compiler
