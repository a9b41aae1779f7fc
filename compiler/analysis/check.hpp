// Names and types: what must hold before a graph can be analysed or compiled.
#pragma once

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

/// Fills the resolved fields of `program`. Does nothing if `diagnostics` already holds an error,
/// since the parts that did not parse would be reported as missing.
void check(Program& program, const Source& source, Diagnostics& diagnostics);

/// Refuses what is valid JDF, but would be given a wrong meaning by the code generator.
/// Does nothing if `diagnostics` already holds an error.
void check_supported(const Program& program, Diagnostics& diagnostics);

}  // namespace furl::compiler
