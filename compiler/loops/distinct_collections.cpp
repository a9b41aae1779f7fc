#include "loops/distinct_collections.hpp"

#include <fmt/core.h>

#include <map>

#include "analysis/expression.hpp"
#include "loops/fresh_names.hpp"

namespace furl::compiler::loops {
namespace {

constexpr const char* check_function = R"(
// The edges below leave out what a write to one collection would do to another.
static void {}(const void* one, const void* other, const std::string& names) {{
  if (one != other) return;
  throw furl::Error("{}: " + names + " must be different collections, since one is written");
}}
)";

std::string_view without_const(std::string_view type) {
  constexpr std::string_view word = "const ";
  return type.substr(type.starts_with(word) ? word.size() : 0);
}

std::vector<std::pair<std::string, std::string>> pairs_at_risk(
    const Nest& nest, const std::vector<Statement>& statements) {
  std::map<int, bool> is_written;  // Of the collections whose tiles are used.
  for (const Statement& statement : statements) {
    for (const Use& use : statement.uses) is_written[use.collection] |= use.is_written;
  }
  std::vector<std::pair<std::string, std::string>> pairs;
  for (auto one = is_written.begin(); one != is_written.end(); ++one) {
    for (auto other = std::next(one); other != is_written.end(); ++other) {
      const Nest::Parameter& first = nest.parameters[one->first];
      const Nest::Parameter& second = nest.parameters[other->first];
      if ((one->second || other->second) &&
          without_const(first.type) == without_const(second.type)) {
        pairs.emplace_back(first.name, second.name);
      }
    }
  }
  return pairs;
}

}  // namespace

void require_distinct_collections(const Nest& nest, const std::vector<Statement>& statements,
                                  Program& program) {
  const auto pairs = pairs_at_risk(nest, statements);
  if (pairs.empty()) return;
  FreshNames names(nest, program);
  const std::string require = names.take("require_distinct");
  program.prologue->text += fmt::format(check_function, require, program.graph_name);
  Expr check = node(Expr::Kind::code, {});
  for (const auto& [one, other] : pairs) {
    check.text += fmt::format("\n  {0}(&{1}, &{2}, \"{1} and {2}\");", require, one, other);
  }
  check.text += "\n  return true;\n";
  Global& distinct = program.globals.emplace_back();
  distinct.name.text = names.take("are_distinct");
  distinct.type = "bool";
  distinct.initial = check;
}

}  // namespace furl::compiler::loops
