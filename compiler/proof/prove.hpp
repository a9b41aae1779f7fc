// Decides whether a graph is right: by proof where it can, and else by enumeration at small sizes.
#pragma once

#include <string>
#include <vector>

#include "proof/plain_graph.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

enum class Standing { proved, sampled, open, fails };

struct Result {
  std::string claim;
  Standing standing = Standing::open;
  std::string detail{};   ///< What the proof assumes, or why there is none.
  bool is_final = false;  ///< It is proved outright, or its fault has been reported as certain.
};

/// Reports faults as errors or warnings.
std::vector<Result> prove(PlainGraph graph, Diagnostics& diagnostics);

/// One line for each.
std::string listing(const std::vector<Result>& results);

}  // namespace furl::compiler
