// From isl's values and sets to drafts: formulas whose names are isl's parameters.
#pragma once

#include <isl/cpp.h>

#include <string>

#include "syntax/ast.hpp"

namespace furl::compiler {

/// Thrown where the answer is affine, but too large to be found or written.
struct TooIntricate {};

/// The ids of variables sort from the outermost to the innermost.
inline bool is_variable(const std::string& id) { return id.starts_with('#'); }

/// Equals `value` on its domain.
Expr draft_value(const isl::pw_aff& value);

/// Within `known`, holds where `set` does.
Expr draft_condition(const isl::set& set, const isl::set& known);

}  // namespace furl::compiler
