// Runs the proofs on a .jdf that a test holds in a string.
#pragma once

#include <string>

#include "proof/prove.hpp"

namespace furl::compiler::test {

struct Judged {
  int errors = 0;
  int warnings = 0;
  std::string text;     ///< The diagnostics.
  std::string listing;  ///< As `check -v` prints it.
};

/// Throws if the front end finds an error. Outputs are not inferred yet.
Program checked(const Source& source);

/// Only what inference and the proofs say.
Judged judged(Program program, const Source& source);
Judged judged(const std::string& jdf);

/// `text` with its only `from` replaced.
std::string replaced(std::string text, const std::string& from, const std::string& to);

void expect_error(const std::string& jdf, const std::string& message);
void expect_warning(const std::string& jdf, const std::string& message);
/// There is no diagnostic, and every claim is proved.
void expect_proof(const std::string& jdf);

}  // namespace furl::compiler::test
