#include "analysis/resolver.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

bool is_zero(const Expr& expr) { return expr.kind == Expr::Kind::integer && expr.value == 0; }

/// What is wrong with taking members of one of Furl's collections, or nothing.
std::string member_fault(const Expr& expr, const CppType& type) {
  const std::string_view access = type.pointers > 0 ? "->" : ".";
  const std::string member = expr.members.substr(expr.members.starts_with('.') ? 1 : 2);
  if (!contains(type.members, member)) {
    std::string hint = did_you_mean(member, type.members);
    for (const std::string_view known : hint.empty() ? type.members : Words{}) {
      hint += fmt::format("{}{}", hint.empty() ? "; it has " : ", ", known);
    }
    return fmt::format("{} has no member '{}' for formulas{}", type.base, member, hint);
  }
  if (expr.members.starts_with(access)) return {};
  return fmt::format("'{0}' is {1} pointer: write '{0}{2}{3}'", expr.text,
                     type.pointers > 0 ? "a" : "not a", access, member);
}

}  // namespace

void Resolver::add_indices(BracketIndices& indices) {
  for (BracketIndex& index : indices) {
    values(index.values);
    const BracketIndex& first = indices[index_of(indices, index.name.text)];
    if (&first != &index) report_duplicate("index", index.name, first.name, *diagnostics_);
    check_not_template_parameter("index", index.name, *program_, *diagnostics_);
    indices_.emplace_back(index.name.text);
  }
}

void Resolver::values(Expr& expr) const {
  if (expr.kind != Expr::Kind::range) return value(expr);
  for (Expr& operand : expr.operands) value(operand);
  if (expr.operands.size() == 3 && is_zero(expr.operands[2])) {
    diagnostics_->error(expr.operands[2].location, "the step of a range cannot be 0");
  }
}

void Resolver::initial(Expr& expr, const Global& global) const {
  if (expr.kind != Expr::Kind::name) return value(expr);
  // A lone name that is no global is C++, such as NULL or a macro that the prologue brings.
  const bool from_cpp = program_->prologue || expr.text == "NULL" || expr.text == "nullptr";
  if (from_cpp && expr.members.empty() && index_of(program_->globals, expr.text) < 0) {
    expr.kind = Expr::Kind::string;
    return;
  }
  const CppType type = classify(global.type);
  name(expr, type.kind == CppType::Kind::integer && type.pointers == 0);
}

void Resolver::value(Expr& expr) const {
  if (expr.kind == Expr::Kind::name) return name(expr, true);
  for (Expr& operand : expr.operands) value(operand);
  if (expr.kind == Expr::Kind::range) {
    diagnostics_->error(expr.location,
                        "one value is needed here: a range can only be a whole definition, "
                        "bracket index, or argument of an output or a CTL input to a task, or "
                        "of such an input to a flow with 'reduce'");
  }
  const bool divides = expr.op == Operator::divide || expr.op == Operator::remainder;
  if (expr.kind == Expr::Kind::binary && divides && is_zero(expr.operands[1])) {
    diagnostics_->error(expr.operands[1].location, "division by zero");
  }
  const bool pasted = expr.kind == Expr::Kind::string || expr.kind == Expr::Kind::code;
  if (pasted && trimmed(expr.text).empty()) {
    diagnostics_->error(expr.location, "this C++ is empty, but must give a value");
  }
}

void Resolver::value_with_macros(Expr& expr) const {
  if (program_->is_c) quote_unknown_names(expr);
  value(expr);
}

void Resolver::quote_unknown_names(Expr& expr) const {
  for (Expr& operand : expr.operands) quote_unknown_names(operand);
  if (expr.kind != Expr::Kind::name || contains(locals_, expr.text)) return;
  if (index_of(program_->globals, expr.text) >= 0) return;
  expr.kind = Expr::Kind::string;
  expr.text += std::exchange(expr.members, {});
}

void Resolver::name(Expr& expr, bool integer) const {
  const int global = index_of(program_->globals, expr.text);
  if (contains(indices_, expr.text) || contains(locals_, expr.text)) {
    expr.scope = contains(indices_, expr.text) ? Scope::index : Scope::local;
    if (expr.members.empty()) return;
    diagnostics_->error(expr.location,
                        fmt::format("'{}' is an integer, with no members", expr.text));
  } else if (global >= 0 && static_cast<std::size_t>(global) < visible_globals_) {
    expr.scope = Scope::global;
    if (integer || !expr.members.empty()) check_operand(expr, program_->globals[global]);
  } else {
    diagnostics_->error(expr.location, why_unknown(expr.text));
  }
}

void Resolver::check_operand(const Expr& expr, const Global& global) const {
  const CppType type = classify(global.type);
  const bool is_furl_collection = type.kind == CppType::Kind::furl_collection;
  const bool is_scalar = type.is_number() || is_scalar_parameter(type.base, *program_);
  std::string fault;
  if (!expr.members.empty()) {
    if (is_furl_collection) fault = member_fault(expr, type);
    if (is_scalar)
      fault = fmt::format("'{}' has type '{}', with no members", expr.text, global.type);
  } else if (is_furl_collection || global.dimensions > 0) {
    fault = fmt::format("'{}' is a collection, but a formula needs an integer", expr.text);
  } else if (is_scalar && type.kind != CppType::Kind::integer && type.pointers == 0) {
    fault = fmt::format("'{}' has type '{}', but formulas are integer arithmetic; use inline C",
                        expr.text, global.type);
  }
  if (!fault.empty()) diagnostics_->error(expr.location, fault);
}

std::string Resolver::why_unknown(const std::string& name) const {
  if (index_of(program_->globals, name) >= 0) {
    return fmt::format("a default sees only the globals above it, and '{}' is not one", name);
  }
  if (task_class_ != nullptr && index_of(task_class_->definitions, name) >= 0) {
    return fmt::format("'{}' is used before its definition", name);
  }
  if (task_class_ != nullptr && index_of(task_class_->flows, name) >= 0) {
    return fmt::format("'{}' is a flow, and a formula cannot depend on data", name);
  }
  if (std::ranges::count(program_->template_parameters, name) > 0) {
    return fmt::format("'{0}' is a template parameter, which a formula takes in quotes: \"{0}\"",
                       name);
  }
  Words candidates = names_of(program_->globals);
  candidates.resize(visible_globals_);
  candidates.insert(candidates.begin(), locals_.begin(), locals_.end());
  candidates.insert(candidates.begin(), indices_.begin(), indices_.end());
  const std::string guess = did_you_mean(name, candidates);
  if (!guess.empty()) return fmt::format("unknown name '{}'{}", name, guess);
  return fmt::format(
      "unknown name '{}': it is not {}, and a name from C++ needs quotes or inline C", name,
      task_class_ != nullptr ? "a global or a local" : "a global");
}

}  // namespace furl::compiler
