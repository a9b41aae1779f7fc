#include "infer/infer_outputs.hpp"

#include "analysis/declarations.hpp"

namespace furl::compiler {

void infer_outputs(Program& program, Diagnostics& diagnostics) {
  if (!infers_outputs(program)) return;
  diagnostics.error(find_property(program.options, "infer_outputs")->name.location,
                    "'infer_outputs' is not supported yet: write each edge at both ends");
}

}  // namespace furl::compiler
