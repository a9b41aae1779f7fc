// Look-ahead for nests that finish their tiles one step after another, as factorisations do.
#pragma once

#include "loops/dataflow.hpp"

namespace furl::compiler::loops {

/// If one loop encloses every call, and the inner loops write tiles that it is done with at
/// different steps, gives `program` priorities, a function for them, and a hidden global. Its
/// classes are those of `dataflow`.
void add_priorities(const Nest& nest, const Dataflow& dataflow, NestModel& model, Program& program);

}  // namespace furl::compiler::loops
