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

/// With each hidden global that a formula defines replaced by that formula.
Program with_hidden_spelt_out(Program program);

/// Whether the graph's formulas are free of C++ and hidden globals, and no flow is in place.
bool can_enumerate(const Program& program);

/// Whether a graph that can be enumerated would hang, lose a value or race on an element. Its
/// outputs have not been inferred.
bool is_wrong(const Program& program, const Values& sizes);

}  // namespace furl::compiler::test
