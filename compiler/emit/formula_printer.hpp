// Formulas as C++ expressions inside the generated graph object.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "emit/code_writer.hpp"
#include "emit/names.hpp"
#include "syntax/ast.hpp"

namespace furl::compiler {

const char* symbol(Operator op);

/// In a file for PaRSEC's interface, C does all that needs the user's types or macros.
struct CFunction {
  std::string name;
  std::string type;  ///< Of what `code` returns.
  Code code;
  std::vector<std::string> locals;
  bool is_expression = false;
  bool reads_a_global = false;  ///< And does nothing else: `code` is its name and members.
};

class FormulaPrinter {
 public:
  /// `c_name` is the F of parsec_F_new().
  FormulaPrinter(const Program& program, Names& names, std::string c_name = {});

  /// Starts a function of `task_class`, or of none, with no variable in scope.
  void begin(const TaskClass* task_class);
  /// Brings a local into scope, and returns its C++ name.
  std::string declare_local(const std::string& name);
  std::string declare_index(const std::string& name);
  [[nodiscard]] std::size_t scope_size() const { return variables_.size(); }
  void shrink_scope(std::size_t size) { variables_.resize(size); }

  /// As an Index, or something that converts to one.
  std::string value(const Expr& expr);
  /// The same as an Index, safe beside any operator.
  std::string operand(const Expr& expr);
  std::string condition(const Expr& expr);
  std::string negated_condition(const Expr& expr);
  /// "first, last" or "first, last, step".
  std::string bounds(const Expr& range);
  std::string arguments(const Endpoint& endpoint);
  /// A global that is a collection or points to one, as an object.
  std::string collection(int global);

  /// A call of a C function that gives the value of C text as `type`, converted to an Index.
  std::string call_c(const Expr& expr, const std::string& type);
  /// The same for a global or a member of one.
  std::string call_c_for_global(const std::string& text, const Location& location);
  /// Those that have been called so far.
  [[nodiscard]] const std::vector<CFunction>& c_functions() const { return c_functions_; }

  /// In a constructor's initialisers inline C is a lambda, there being no graph object yet.
  void set_in_constructor(bool is_in) { in_constructor_ = is_in; }

  /// The globals and their members that the formulas printed so far have used, by their text.
  [[nodiscard]] const std::map<std::string, const Expr*>& sizes() const { return sizes_; }
  /// The globals, other than collections, whose names occur in their inline C.
  [[nodiscard]] const std::set<std::string>& mentioned() const { return mentioned_; }
  /// Writes a member function for each piece of inline C printed so far.
  void write_inline_code(CodeWriter& out) const;

 private:
  struct Printed {
    enum class Binding { tight, product, sum, loose };

    std::string text;
    Binding binding = Binding::tight;
    bool is_index = true;  ///< Otherwise an int or a bool, which must not overflow in 32 bits.
    bool is_bool = false;
  };

  struct Variable {
    std::string jdf_name;
    std::string cpp_name;
  };

  struct InlineCode {
    const Expr* expr;
    std::string function;
    std::vector<std::string> parameters;
  };

  Printed print(const Expr& expr);
  Printed print_name(const Expr& expr);
  Printed print_binary(const Expr& expr);
  Printed print_arithmetic(const Expr& expr);
  std::string call_inline_code(const Expr& expr);
  [[nodiscard]] std::vector<Variable> visible_variables() const;
  std::string call(CFunction function, std::vector<std::string> arguments);
  std::string global(const std::string& name);
  std::string helper(const char* name);
  static std::string enclosed(const Printed& printed, Printed::Binding loosest);

  const Program& program_;
  Names& names_;
  const TaskClass* task_class_ = nullptr;
  std::vector<Variable> variables_;
  std::map<std::string, const Expr*> sizes_;
  std::set<std::string> mentioned_;
  std::vector<InlineCode> inline_code_;
  std::string c_name_;
  std::vector<CFunction> c_functions_;
  bool in_constructor_ = false;
};

}  // namespace furl::compiler
