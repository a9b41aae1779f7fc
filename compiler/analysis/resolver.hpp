// Finds what the names in a formula refer to, and checks that it is integer arithmetic.
#pragma once

#include <cstddef>
#include <string>

#include "syntax/ast.hpp"
#include "syntax/diagnostics.hpp"
#include "syntax/spelling.hpp"

namespace furl::compiler {

/// The names in sight at one place in a file. A copy serves as an inner scope.
class Resolver {
 public:
  /// Sees the first `visible_globals` globals.
  Resolver(const Program& program, std::size_t visible_globals, Diagnostics& diagnostics)
      : program_(&program), visible_globals_(visible_globals), diagnostics_(&diagnostics) {}
  /// Sees all globals, and none of the class's locals yet.
  Resolver(const Program& program, const TaskClass& task_class, Diagnostics& diagnostics)
      : Resolver(program, program.globals.size(), diagnostics) {
    task_class_ = &task_class;
  }

  void add_local(const Name& name) { locals_.emplace_back(name.text); }
  /// Resolves each of `indices`, and then brings it into sight.
  void add_indices(BracketIndices& indices);

  /// A formula for one value.
  void value(Expr& expr) const;
  /// A formula for one value, or a range.
  void values(Expr& expr) const;
  /// The default of a global, which need not be an integer.
  void initial(Expr& expr, const Global& global) const;

  /// As value(), but in a file for PaRSEC's interface an unknown name is left to the C compiler.
  void value_with_macros(Expr& expr) const;

 private:
  void quote_unknown_names(Expr& expr) const;
  void name(Expr& expr, bool integer) const;
  void check_operand(const Expr& expr, const Global& global) const;
  [[nodiscard]] std::string why_unknown(const std::string& name) const;

  const Program* program_;
  const TaskClass* task_class_ = nullptr;
  std::size_t visible_globals_;
  Diagnostics* diagnostics_;
  Words locals_;
  Words indices_;
};

}  // namespace furl::compiler
