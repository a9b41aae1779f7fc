// The actions of dsl-grammar/jdf.y: they put the tree together.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

Expr make_integer(std::int64_t value, Location location);
Expr make_text(Expr::Kind kind, std::string text, Location location);
/// Splits a name with dots into its root and its members.
Expr make_reference(const Name& name);
Endpoint make_endpoint(Endpoint::Kind kind, Location location, Name name = {},
                       std::vector<Expr> arguments = {}, Name flow = {});
/// Completes `route`, which holds the guard and the endpoints.
Dependency make_dependency(bool is_input, BracketIndices indices, Dependency route,
                           Properties properties, Location location);

class TreeBuilder {
 public:
  TreeBuilder(const Source& source, Diagnostics& diagnostics)
      : source_(&source), diagnostics_(&diagnostics) {}

  void add_block(Code code, Location location);
  void add_option(Property option);
  void add_assumption(Expr condition, Location location);
  void add_global(Name name, Properties properties, std::optional<Expr> initial);
  void add_class(TaskClass task_class);

  template <typename... Operands>
  Expr node(Expr::Kind kind, Location location, Operands... operands) {
    Expr result = make_text(kind, {}, location);
    (result.operands.push_back(std::move(operands)), ...);
    return measured(std::move(result));
  }
  Expr binary(Expr left, Operator op, Expr right, Location location);
  Expr negated(Expr operand, Location location);
  Expr parenthesized(Expr inner);

  [[nodiscard]] Diagnostics& diagnostics() const { return *diagnostics_; }
  Program finish() { return std::move(program_); }

 private:
  Expr measured(Expr expr);
  Expr within_depth(Expr expr);

  const Source* source_;
  Diagnostics* diagnostics_;
  Program program_;
  bool reported_depth_ = false;
};

}  // namespace furl::compiler
