// The steps of check(), in their order. Each goes on after an error, so each must allow for
// fields that an earlier one could not resolve.
#pragma once

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

/// The graph's name, template parameters and instantiations.
void resolve_options(Program& program, const Source& source, Diagnostics& diagnostics);

/// Every field of each Global, and the target of each use of a collection.
void resolve_globals(Program& program, Diagnostics& diagnostics);

/// The type of each body, and whether it is compiled.
void resolve_bodies(Program& program, Diagnostics& diagnostics);

/// The scope of every name in a formula.
void resolve_formulas(Program& program, Diagnostics& diagnostics);

/// Parameters, definitions and properties.
void check_classes(Program& program, Diagnostics& diagnostics);

/// What can be said of each flow without looking at another.
void check_flows(const Program& program, Diagnostics& diagnostics);

/// The targets of dependencies on tasks.
void resolve_edges(Program& program, Diagnostics& diagnostics);

/// The element type of each flow, and whether it is written in place.
void infer_flow_types(Program& program, Diagnostics& diagnostics);

void warn_of_remote_reads(const Program& program, Diagnostics& diagnostics);

}  // namespace furl::compiler
