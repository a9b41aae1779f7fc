// Gives the statements of a nest their names, definitions, flows and bodies.
#pragma once

#include "loops/dataflow.hpp"

namespace furl::compiler::loops {

/// One class for each statement, as yet without dependencies. Also names the variables that have
/// no names. Throws Nest::Refusal.
std::vector<TaskClass> task_classes(const Nest& nest, Dataflow& dataflow, NestModel& model);

}  // namespace furl::compiler::loops
