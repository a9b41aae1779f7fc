// Builds formulas. Each function gives nothing if an operand is missing, if the result would be too
// large to be of use, or if it is undefined.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "syntax/ast.hpp"

namespace furl::compiler::reader {

using Term = std::optional<Expr>;

Expr integer(std::int64_t value);
Expr leaf(Expr::Kind kind, std::string text, Scope scope);

/// These work out what is constant.
Term binary(Operator op, Term left, Term right);
Term choice(Term condition, Term then, Term otherwise);
Term negated(Term operand);
/// 1 or 0.
Term truth(Term operand);
/// C's `&` and `|`, where a formula can say the same.
Term bit_and(Term left, Term right);
Term bit_or(Term left, Term right);

bool is_constant(const Term& term);
bool holds_cpp(const Expr& expr);
/// Whether it can only be 0 or 1.
bool is_boolean(const Expr& expr);
/// Whether it holds a constant or a shift that suggests values beyond an `int`, as a hash does.
bool looks_wide(const Expr& expr);

}  // namespace furl::compiler::reader
