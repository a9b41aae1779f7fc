#include "analysis/jdf_text.hpp"

#include <array>
#include <string_view>

#include "analysis/expression.hpp"

namespace furl::compiler {
namespace {

using Kind = Expr::Kind;

/// Tightest first. Readers do not know where shifts and `^` stand, so these get parentheses.
enum class Binding { operand, product, sum, comparison, conjunction, disjunction, obscure, choice };

Binding binding_of(const Expr& expr) {
  if (expr.kind == Kind::negate) return Binding::sum;
  if (expr.kind == Kind::choice || expr.kind == Kind::range) return Binding::choice;
  if (expr.kind != Kind::binary) return Binding::operand;
  if (expr.op <= Operator::remainder) return Binding::product;
  if (expr.op <= Operator::subtract) return Binding::sum;
  if (expr.op <= Operator::shift_right || expr.op == Operator::bit_xor) return Binding::obscure;
  if (expr.op <= Operator::not_equal) return Binding::comparison;
  return expr.op == Operator::logical_and ? Binding::conjunction : Binding::disjunction;
}

std::string enclosed(const Expr& expr, Binding loosest) {
  return binding_of(expr) <= loosest ? formula_text(expr) : "(" + formula_text(expr) + ")";
}

std::string binary_text(const Expr& expr) {
  constexpr std::array symbols{"*",    "/",   " % ",  "+",    "-",    " << ", " >> ", " < ",
                               " <= ", " > ", " >= ", " == ", " != ", " ^ ",  " && ", " || "};
  Binding left = binding_of(expr);
  Binding right = Binding::product;
  if (left == Binding::product) right = Binding::operand;
  if (left == Binding::obscure) left = right = Binding::operand;
  if (left == Binding::comparison) left = right = Binding::sum;
  if (left == Binding::conjunction || left == Binding::disjunction) {
    if (!is_binary(expr.operands[0], expr.op)) left = Binding::comparison;
    right = is_binary(expr.operands[1], expr.op) ? binding_of(expr) : Binding::comparison;
  }
  if (binding_of(expr) == Binding::sum) {  // Or `a % 8-b` would mislead.
    if (is_binary(expr.operands[0], Operator::remainder)) left = Binding::operand;
    if (is_binary(expr.operands[1], Operator::remainder)) right = Binding::operand;
  }
  return enclosed(expr.operands[0], left) + symbols.at(static_cast<std::size_t>(expr.op)) +
         enclosed(expr.operands[1], right);
}

std::string quoted(std::string_view cpp) {
  std::string text = "\"";
  for (const char c : cpp) {
    if (c == '"' || c == '\\' || c == '\n') text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  return text + '"';
}

std::string indices_text(const BracketIndices& indices) {
  std::string text;
  for (const BracketIndex& index : indices) {
    text += (text.empty() ? "[" : ", ") + index.name.text + " = " + formula_text(index.values);
  }
  return text.empty() ? text : text + "] ";
}

std::string endpoint_text(const Endpoint& end) {
  std::string arguments;
  for (const Expr& argument : end.arguments) {
    arguments += (arguments.empty() ? "" : ", ") + formula_text(argument);
  }
  const std::string flow = end.kind == Endpoint::Kind::collection ? "" : end.flow.text + " ";
  return indices_text(end.indices) + flow + end.name.text + "(" + arguments + ")";
}

}  // namespace

std::string formula_text(const Expr& expr) {
  const auto part = [&](std::size_t i) { return enclosed(expr.operands[i], Binding::obscure); };
  switch (expr.kind) {
    case Kind::integer:
      return std::to_string(expr.value);
    case Kind::name:
      return expr.text + expr.members;
    case Kind::string:
      return quoted(expr.text);
    case Kind::code:
      return "%{" + expr.text + "%}";
    case Kind::negate:
      return "0-" + enclosed(expr.operands[0], Binding::product);
    case Kind::logical_not:
      return "!" + enclosed(expr.operands[0], Binding::operand);
    case Kind::choice:
      return part(0) + " ? " + part(1) + " : " + part(2);
    case Kind::range:
      return part(0) + " .. " + part(1) + (expr.operands.size() == 3 ? " .. " + part(2) : "");
    default:
      return binary_text(expr);
  }
}

std::string output_text(const Dependency& output) {
  std::string text = "-> " + indices_text(output.indices);
  if (output.guard) text += enclosed(*output.guard, Binding::obscure) + " ? ";
  text += endpoint_text(output.endpoint);
  if (output.otherwise) text += " : " + endpoint_text(*output.otherwise);
  std::string properties;
  for (const Property& property : output.properties) {
    properties +=
        (properties.empty() ? "" : " ") + property.name.text + " = " + formula_text(property.value);
  }
  return properties.empty() ? text : text + " [" + properties + "]";
}

}  // namespace furl::compiler
