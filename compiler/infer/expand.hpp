// `furlc expand`.
#pragma once

#include <string>

#include "syntax/ast.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

/// The text of `source` with the inferred outputs of `program` written out, and without the option.
std::string expanded_text(const Program& program, const Source& source);

}  // namespace furl::compiler
