// A second opinion on a graph, which shares no code with the proofs.
#pragma once

#include <map>
#include <set>
#include <string>

#include "syntax/ast.hpp"

namespace furl::compiler::test {

using Values = std::map<std::string, long>;

/// The globals and members that the formulas and assumptions mention.
std::set<std::string> size_names(const Program& program);

bool meets_assumptions(const Program& program, const Values& sizes);

/// Whether the graph would hang, lose a value or race on an element. It has neither C++ in its
/// formulas nor flows that are in place. Its outputs have not been inferred.
bool is_wrong(const Program& program, const Values& sizes);

}  // namespace furl::compiler::test
