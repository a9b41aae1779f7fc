// The outputs that answer one input.
#pragma once

#include <vector>

#include "infer/awaiting.hpp"

namespace furl::compiler::infer {

/// Resolved outputs for the flow that `awaiting` names, each with one endpoint, which together send
/// as often as that input awaits. Throws NotInvertible, TooIntricate or isl::exception.
std::vector<Dependency> invert(const Program& program, const Awaiting& awaiting);

}  // namespace furl::compiler::infer
