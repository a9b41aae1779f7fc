// What inference starts from, and how it fails.
#pragma once

#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler::infer {

/// One endpoint of an input that names a task.
struct Awaiting {
  const TaskClass* receiver;
  const Flow* flow;
  const Dependency* input;
  const Endpoint* source;
};

/// In the order of the file, the inputs from flows that have no output to theirs.
std::vector<Awaiting> unanswered_inputs(const Program& program);

/// A resolved output to the flow that awaits, with no guard and with 0 for each argument.
Dependency blank_output(const Program& program, const Awaiting& awaiting);

/// Thrown where the user has to write the output. `reason` is a clause about `location`.
struct NotInvertible {
  Location location;
  std::string reason;
};

}  // namespace furl::compiler::infer
