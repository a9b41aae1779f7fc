#include "analysis/expression.hpp"

#include <utility>

namespace furl::compiler {

Expr number(std::int64_t value) {
  Expr expr;
  expr.value = value;
  return expr;
}

Expr name_in(Scope scope, std::string name) {
  Expr expr = node(Expr::Kind::name, {});
  expr.scope = scope;
  expr.text = std::move(name);
  return expr;
}

Expr binary(Expr left, Operator op, Expr right) {
  Expr expr = node(Expr::Kind::binary, {});
  expr.op = op;
  expr.operands.push_back(std::move(left));
  expr.operands.push_back(std::move(right));
  return expr;
}

Expr node(Expr::Kind kind, std::vector<Expr> operands) {
  Expr expr;
  expr.kind = kind;
  expr.operands = std::move(operands);
  return expr;
}

bool is_binary(const Expr& expr, Operator op) {
  return expr.kind == Expr::Kind::binary && expr.op == op;
}

Expr opposite(const Expr& condition) {
  using enum Operator;
  const std::vector<Expr>& sides = condition.operands;
  for (const auto& [one, other] :
       {std::pair(less, greater_equal), std::pair(greater, less_equal), std::pair(equal, not_equal),
        std::pair(logical_and, logical_or)}) {
    if (!is_binary(condition, one) && !is_binary(condition, other)) continue;
    const Operator op = condition.op == one ? other : one;
    if (one != logical_and) return binary(sides[0], op, sides[1]);
    return binary(opposite(sides[0]), op, opposite(sides[1]));
  }
  return node(Expr::Kind::logical_not, {condition});
}

std::vector<Expr> split(const Expr& expr, Operator op) {
  if (!is_binary(expr, op)) return {expr};
  std::vector<Expr> operands = split(expr.operands[0], op);
  for (Expr& operand : split(expr.operands[1], op)) operands.push_back(std::move(operand));
  return operands;
}

std::optional<Expr> chain(const std::vector<Expr>& operands, Operator op) {
  std::optional<Expr> whole;
  for (const Expr& operand : operands) {
    whole = whole ? binary(std::move(*whole), op, operand) : operand;
  }
  return whole;
}

bool mentions(const Expr& expr, const std::string& name) {
  bool found = false;
  for_each_node(
      expr, [&](const Expr& part) { found |= part.kind == Expr::Kind::name && part.text == name; });
  return found;
}

int size_of(const Expr& expr) {
  int size = 0;
  for_each_node(expr, [&](const Expr&) { ++size; });
  return size;
}

}  // namespace furl::compiler
