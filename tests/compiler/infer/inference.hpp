// Infers the outputs of a .jdf that a test holds in a string, and checks them by brute force.
#pragma once

#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler::test {

struct Inferred {
  Program program;
  bool has_errors = false;
  std::string diagnostics;
  std::string expanded;
  std::vector<std::string> outputs;  ///< The inferred ones, as JDF.
};

Inferred infer_text(const std::string& jdf);

/// A file with the globals V, N and M, in which flow Y of class `c` has `inputs` from flow X of
/// class `p`. Each class is given as its header and definitions. The flows are CTL if `gathers`.
std::string two_classes(const std::string& p, const std::string& c, const std::string& inputs,
                        bool gathers = false);

/// Checks that each task is sent just what it awaits, as often, for small and negative sizes. The
/// same must hold of the expanded file, which must not expand further. Gives the edges seen.
long check_exact(const std::string& jdf);

}  // namespace furl::compiler::test
