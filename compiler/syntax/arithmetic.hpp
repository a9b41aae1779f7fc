// What the operators of a formula compute.
#pragma once

#include <cstdint>
#include <optional>

#include "syntax/ast.hpp"

namespace furl::compiler {

/// Nothing if the result is undefined, or does not fit.
std::optional<std::int64_t> apply(Operator op, std::int64_t a, std::int64_t b);

}  // namespace furl::compiler
