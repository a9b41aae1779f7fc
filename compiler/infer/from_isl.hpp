// From isl's values and sets to drafts: formulas whose names are the parameters of an EdgeModel.
#pragma once

#include <isl/cpp.h>

#include "syntax/ast.hpp"

namespace furl::compiler::infer {

/// Equals `value` on its domain.
Expr draft_value(const isl::pw_aff& value);

/// Within `known`, holds where `set` does.
Expr draft_condition(const isl::set& set, const isl::set& known);

}  // namespace furl::compiler::infer
