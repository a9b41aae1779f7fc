// Writes the edges of a dataflow as the dependencies of its classes.
#pragma once

#include "loops/dataflow.hpp"

namespace furl::compiler::loops {

Endpoint element_of(const Nest& nest, const Use& use);

/// Adds the inputs and the write-backs. Throws Nest::Refusal.
void add_inputs(const Nest& nest, const Dataflow& dataflow, NestModel& model,
                std::vector<TaskClass>& classes);

/// Then adds the outputs to tasks, for a file in which they are not inferred. Throws Nest::Refusal.
void add_outputs(const Nest& nest, const Dataflow& dataflow, NestModel& model,
                 std::vector<TaskClass>& classes);

}  // namespace furl::compiler::loops
