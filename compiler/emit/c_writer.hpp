// The C half of a file for PaRSEC's interface: all the user's code, and the taskpool that a program
// makes. Its parts are in c_header.cpp, c_source.cpp and c_bodies.cpp.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "emit/code_writer.hpp"
#include "emit/formula_printer.hpp"
#include "emit/generate.hpp"

namespace furl::compiler {

/// The function of the C half that runs a class's body.
std::string c_body_name(const std::string& c_name, const TaskClass& task_class);
/// The function of the C++ half that makes the graph.
std::string c_entry_name(const std::string& c_name);

/// `name` as an identifier.
std::string c_identifier(std::string name);

class CWriter {
 public:
  CWriter(const Program& program, const Source& source, const OutputNames& output, Names& names,
          FormulaPrinter& formulas)
      : program_(program),
        source_(source),
        output_(output),
        name_(output.c_name),
        names_(names),
        formulas_(formulas) {}

  /// Declares what the C++ half calls. Its formulas must all have been printed.
  void declare_for_graph(CodeWriter& out) const;
  /// The fields of the C++ half's object, and the function that makes one.
  void write_graph_fields(CodeWriter& out);
  void write_graph_entry(CodeWriter& out);
  /// Each adds to the start of a file.
  std::string header(CodeWriter out);
  std::string source(CodeWriter out);

 private:
  // c_header.cpp
  static std::string type_of(const Global& global);
  [[nodiscard]] std::string constructor_head(bool names_arguments) const;
  [[nodiscard]] int slot_count() const;
  static std::string head_of(const CFunction& function, bool names_arguments);

  // c_source.cpp
  void write_user_section(CodeWriter& out, const Code& code) const;
  void write_in_scope(CodeWriter& out, const std::string& text,
                      const std::vector<std::string>& locals, const std::function<void()>& action);
  void open_function(CodeWriter& out, const std::string& head, const std::string& taskpool);
  void write_value_function(CodeWriter& out, const CFunction& function);
  void write_formula(CodeWriter& out, const CFunction& function);
  std::string initial_value(CodeWriter& out, const Expr& expr, const std::string& type);
  void write_graph(CodeWriter& out);
  void write_constructor(CodeWriter& out);

  // c_bodies.cpp
  [[nodiscard]] std::string prefix(const TaskClass& task_class) const;
  void write_task_type(CodeWriter& out, const TaskClass& task_class) const;
  void write_task_function(CodeWriter& out, const TaskClass& task_class, const char* what,
                           const Code& code);
  void write_symbol(CodeWriter& out, const TaskClass& task_class, const Body& body) const;
  void write_body(CodeWriter& out, const TaskClass& task_class);
  void write_call(CodeWriter& out, const TaskClass& task_class, const Body& body) const;

  const Program& program_;
  const Source& source_;
  const OutputNames& output_;
  const std::string& name_;
  Names& names_;
  FormulaPrinter& formulas_;
  int defaults_ = 0;
};

}  // namespace furl::compiler
