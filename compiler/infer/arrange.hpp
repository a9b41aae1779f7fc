// Puts a flow's inferred outputs in the form that is cheapest to run.
#pragma once

#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler::infer {

/// Joins outputs with opposite guards as `c ? X : Y`, and puts those to writers last, where they
/// take over the sender's hold on the data. Throws isl::exception.
void arrange(std::vector<Dependency>& outputs, const TaskClass& sender, const Program& program);

}  // namespace furl::compiler::infer
