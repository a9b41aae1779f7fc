#include "analysis/check.hpp"

#include "analysis/limits.hpp"
#include "analysis/passes.hpp"
#include "analysis/reductions.hpp"

namespace furl::compiler {

void check(Program& program, const Source& source, Diagnostics& diagnostics) {
  check_limits(program, diagnostics);
  if (diagnostics.has_errors()) return;
  resolve_options(program, source, diagnostics);
  resolve_globals(program, diagnostics);
  resolve_bodies(program, diagnostics);
  resolve_formulas(program, diagnostics);
  check_classes(program, diagnostics);
  check_flows(program, diagnostics);
  resolve_edges(program, diagnostics);
  infer_flow_types(program, diagnostics);
  check_reductions(program, diagnostics);
  warn_of_remote_reads(program, diagnostics);
}

}  // namespace furl::compiler
