// Making formulas and taking them apart.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler {

Expr number(std::int64_t value);
Expr name_in(Scope scope, std::string name);
Expr binary(Expr left, Operator op, Expr right);
Expr node(Expr::Kind kind, std::vector<Expr> operands);

bool is_binary(const Expr& expr, Operator op);
/// The opposite condition, with no `!` if that can be.
Expr opposite(const Expr& condition);

/// The operands of a chain of `op`, or `expr` alone.
std::vector<Expr> split(const Expr& expr, Operator op);
/// The reverse. No operands give nothing.
std::optional<Expr> chain(const std::vector<Expr>& operands, Operator op);

bool mentions(const Expr& expr, const std::string& name);
/// The number of nodes.
int size_of(const Expr& expr);

/// Calls `visit` on each node of an Expr, as const as it is, operands first.
template <typename AnyExpr, typename Visit>
void for_each_node(AnyExpr& expr, const Visit& visit) {
  for (auto& operand : expr.operands) for_each_node(operand, visit);
  visit(expr);
}

/// Calls `visit` on each whole formula of an output that has one endpoint.
template <typename Visit>
void for_each_formula(Dependency& output, const Visit& visit) {
  for (BracketIndex& index : output.indices) visit(index.values);
  if (output.guard) visit(*output.guard);
  for (BracketIndex& index : output.endpoint.indices) visit(index.values);
  for (Expr& argument : output.endpoint.arguments) visit(argument);
}

}  // namespace furl::compiler
