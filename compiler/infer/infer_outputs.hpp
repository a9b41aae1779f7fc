// Writes each edge's output from its input.
#pragma once

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

/// Under `%option infer_outputs`, adds the outputs to a checked program, resolved and marked as
/// inferred. Does nothing after an error.
void infer_outputs(Program& program, Diagnostics& diagnostics);

}  // namespace furl::compiler
