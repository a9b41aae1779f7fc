#include "syntax/tree_builder.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "syntax/token_list.hpp"

namespace furl::compiler {

Expr make_integer(std::int64_t value, Location location) {
  Expr expr;
  expr.value = value;
  expr.location = location;
  return expr;
}

Expr make_text(Expr::Kind kind, std::string text, Location location) {
  Expr expr;
  expr.kind = kind;
  expr.text = std::move(text);
  expr.location = location;
  return expr;
}

Expr make_reference(const Name& name) {
  const std::size_t dot = std::min(name.text.find('.'), name.text.size());
  Expr expr = make_text(Expr::Kind::name, name.text.substr(0, dot), name.location);
  expr.members = name.text.substr(dot);
  return expr;
}

Endpoint make_endpoint(Endpoint::Kind kind, Location location, Name name,
                       std::vector<Expr> arguments, Name flow) {
  return {kind, location, {}, std::move(flow), std::move(name), std::move(arguments)};
}

Dependency make_dependency(bool is_input, BracketIndices indices, Dependency route,
                           Properties properties, Location location) {
  route.is_input = is_input;
  route.indices = std::move(indices);
  route.properties = std::move(properties);
  route.location = location;
  return route;
}

void TreeBuilder::add_block(Code code, Location location) {
  if (program_.classes.empty() && !program_.prologue) {
    program_.prologue = std::move(code);
  } else if (!program_.epilogue) {
    program_.epilogue = std::move(code);
  } else if (!diagnostics_->has_errors()) {  // A class that did not parse is missing here.
    diagnostics_->error(location, "a file has one epilogue: join this block to the one before");
  }
}

void TreeBuilder::add_option(Property option) {
  Expr& value = option.value;
  if (value.kind == Expr::Kind::name && value.members.empty()) {
    if (const std::optional<int> on = switch_value(value.text)) {
      value = make_integer(*on, value.location);
    }
  }
  program_.options.push_back(std::move(option));
}

void TreeBuilder::add_assumption(Expr condition, Location location) {
  program_.assumptions.push_back({std::move(condition), text_at(*source_, location)});
}

void TreeBuilder::add_global(Name name, Properties properties, std::optional<Expr> initial) {
  program_.globals.push_back({std::move(name), std::move(properties), std::move(initial), {}});
}

void TreeBuilder::add_class(TaskClass task_class) {
  if (program_.epilogue && !diagnostics_->has_errors()) {
    diagnostics_->error(task_class.name.location,
                        "a task class cannot follow the epilogue: a file has one extern block "
                        "before its classes and one after them");
  }
  program_.classes.push_back(std::move(task_class));
}

Expr TreeBuilder::binary(Expr left, Operator op, Expr right, Location location) {
  Expr expr = node(Expr::Kind::binary, location, std::move(left), std::move(right));
  expr.op = op;
  return expr;
}

Expr TreeBuilder::negated(Expr operand, Location location) {
  if (operand.kind == Expr::Kind::integer) return make_integer(-operand.value, location);
  return node(Expr::Kind::negate, location, std::move(operand));
}

Expr TreeBuilder::parenthesized(Expr inner) {
  ++inner.depth;
  return within_depth(std::move(inner));
}

Expr TreeBuilder::measured(Expr expr) {
  for (const Expr& operand : expr.operands) expr.depth = std::max(expr.depth, operand.depth + 1);
  return within_depth(std::move(expr));
}

// Cutting the tree here also keeps its destructor from overflowing the stack.
Expr TreeBuilder::within_depth(Expr expr) {
  if (expr.depth <= max_expression_depth) return expr;
  if (!std::exchange(reported_depth_, true)) {
    diagnostics_->error(expr.location,
                        fmt::format("this expression has more than {} levels of operators and "
                                    "parentheses; split it with locals",
                                    max_expression_depth));
  }
  return make_integer(1, expr.location);
}

}  // namespace furl::compiler
