// Finds the C++ in the formulas that shape a graph.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace furl::compiler {

/// Inline C or C++ in quotes, and the names that it sees.
struct Snippet {
  struct Variable {
    std::string name;
    Scope scope = Scope::local;
  };

  Expr* expr = nullptr;
  std::vector<Variable> variables;  ///< Only the innermost of each name.
  std::size_t visible_globals = 0;
};

struct Snippets {
  std::vector<Snippet> all;
  /// The last member of each chain in a plain formula, which can only be an integer.
  std::set<std::string> integer_members;
};

/// Points into `program`.
Snippets find_snippets(Program& program);

/// How C++ code spells a global, a local or a flow.
std::string cpp_name(const std::string& name);

/// Sets Expr::lifted from what the reader made of the snippet, which may be null.
void set_lifted(const Snippet& snippet, const Expr* found, const Program& program);

}  // namespace furl::compiler
