// All that furlc does with a .jdf file before it writes anything.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proof/given_sizes.hpp"
#include "syntax/ast.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

struct AnalysisRequest {
  std::vector<std::string> cpp_flags{};  ///< What the user gave after `--`.
  GivenSizes sizes{};
  bool lists_proofs = false;
  bool to_generate = false;
  bool refuses_warnings = false;
};

/// Prints the diagnostics, and gives nothing if there is an error among them.
std::optional<Program> analyse(const Source& source, const AnalysisRequest& request);

}  // namespace furl::compiler
