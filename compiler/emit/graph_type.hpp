// The struct by which a program names a graph: its globals and its constructors.
#pragma once

#include <string>

#include "emit/code_writer.hpp"
#include "emit/formula_printer.hpp"
#include "syntax/ast.hpp"

namespace furl::compiler {

class GraphType {
 public:
  GraphType(const Program& program, Names& names);

  std::string name_space;  ///< Empty if global.
  std::string name;
  std::string arguments;  ///< "<T>", or empty if it is no template.

  void write_template_head(CodeWriter& out) const;
  void write_fields(CodeWriter& out) const;
  void write_declaration(CodeWriter& out) const;
  void write_constructors(CodeWriter& out, FormulaPrinter& formulas) const;
  /// Without a semicolon or a body. `arguments` may be one of the instantiations.
  [[nodiscard]] std::string instantiate_function(const std::string& template_arguments) const;

 private:
  [[nodiscard]] std::string field(const Global& global) const;
  [[nodiscard]] std::string parameters(std::size_t count) const;
  [[nodiscard]] std::size_t fewest_arguments() const;

  const Program& program_;
  Names& names_;
  std::vector<const Global*> arguments_;
};

}  // namespace furl::compiler
