#include "emit/formula_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/tree.hpp"

namespace furl::compiler {

const char* symbol(Operator op) {
  constexpr std::array symbols{"*",  "/", "%",  "+",  "-",  "<<", ">>", "<",
                               "<=", ">", ">=", "==", "!=", "^",  "&&", "||"};
  return symbols.at(static_cast<std::size_t>(op));
}

FormulaPrinter::FormulaPrinter(const Program& program, Names& names, std::string c_name)
    : program_(program), names_(names), c_name_(std::move(c_name)) {}

void FormulaPrinter::begin(const TaskClass* task_class) {
  task_class_ = task_class;
  variables_.clear();
  names_.forget_variables();
}

std::string FormulaPrinter::declare_local(const std::string& name) {
  return variables_.emplace_back(Variable{name, names_.user(name)}).cpp_name;
}

// An index may hide anything, also a name in its own bounds, so it gets a name of ours.
std::string FormulaPrinter::declare_index(const std::string& name) {
  return variables_.emplace_back(Variable{name, names_.variable(name + "_index")}).cpp_name;
}

std::string FormulaPrinter::helper(const char* name) {
  return (in_constructor_ ? "furl::detail" : names_.own("rt")) + "::" + name;
}

std::string FormulaPrinter::global(const std::string& name) {
  const auto is_called = [&](const Definition& local) { return local.name.text == name; };
  const bool is_hidden =
      task_class_ != nullptr && std::ranges::any_of(task_class_->definitions, is_called);
  return (is_hidden ? "this->" : "") + names_.user(name);
}

std::string FormulaPrinter::collection(int index) {
  const Global& declared = program_.globals[index];
  const std::string name = global(declared.name.text);
  const bool is_object = declared.untyped || declared.type.ends_with('&');
  return is_object ? name : fmt::format("{}({})", helper("collection"), name);
}

std::string FormulaPrinter::enclosed(const Printed& printed, Printed::Binding loosest) {
  return printed.binding <= loosest ? printed.text : "(" + printed.text + ")";
}

std::string FormulaPrinter::value(const Expr& expr) { return print(expr).text; }

std::string FormulaPrinter::operand(const Expr& expr) {
  const Printed printed = print(expr);
  if (!printed.is_index) return fmt::format("furl::Index({})", printed.text);
  return enclosed(printed, Printed::Binding::tight);
}

std::string FormulaPrinter::condition(const Expr& expr) {
  const Printed printed = print(expr);
  return printed.is_bool ? printed.text : enclosed(printed, Printed::Binding::sum) + " != 0";
}

std::string FormulaPrinter::negated_condition(const Expr& expr) {
  return "!(" + condition(expr) + ")";
}

std::string FormulaPrinter::bounds(const Expr& range) {
  const bool is_range = range.kind == Expr::Kind::range;
  const std::string first = value(is_range ? range.operands[0] : range);
  std::string text = first + ", " + (is_range ? value(range.operands[1]) : first);
  if (is_range && range.operands.size() == 3) {
    text += fmt::format(", {}({})", helper("step"), value(range.operands[2]));
  }
  return text;
}

std::string FormulaPrinter::arguments(const Endpoint& endpoint) {
  std::vector<std::string> values;
  for (const Expr& argument : endpoint.arguments) values.push_back(value(argument));
  return join(values);
}

FormulaPrinter::Printed FormulaPrinter::print(const Expr& expr) {
  using Binding = Printed::Binding;
  switch (expr.kind) {
    case Expr::Kind::integer:
      return {std::to_string(expr.value), expr.value < 0 ? Binding::loose : Binding::tight, false};
    case Expr::Kind::name:
      return print_name(expr);
    case Expr::Kind::string:
    case Expr::Kind::code:
      return {call_inline_code(expr)};
    case Expr::Kind::negate: {
      const Printed inner = print(expr.operands[0]);
      return {"-" + enclosed(inner, Binding::tight), Binding::product, inner.is_index};
    }
    case Expr::Kind::logical_not:
      return {negated_condition(expr.operands[0]), Binding::loose, false, true};
    case Expr::Kind::choice: {
      const std::string test = condition(expr.operands[0]);
      const Printed then = print(expr.operands[1]);
      const Printed otherwise = print(expr.operands[2]);
      return {fmt::format("({} ? {} : {})", test, then.text, otherwise.text), Binding::tight,
              then.is_index || otherwise.is_index};
    }
    default:
      return print_binary(expr);
  }
}

FormulaPrinter::Printed FormulaPrinter::print_name(const Expr& expr) {
  if (expr.scope != Scope::global) {
    const auto found = std::find_if(variables_.rbegin(), variables_.rend(),
                                    [&](const Variable& v) { return v.jdf_name == expr.text; });
    if (expr.members.empty()) return {found->cpp_name};
    return {fmt::format("{}({}{})", helper("wide"), found->cpp_name, expr.members)};
  }
  if (program_.is_c) {
    // PaRSEC's files have formulas on a rank's own number, so ranks compare only what is assumed.
    if (task_class_ == nullptr) sizes_.emplace(expr.text + expr.members, &expr);
    return {call_c_for_global(expr.text + expr.members, expr.location)};
  }
  if (!in_constructor_) sizes_.emplace(expr.text + expr.members, &expr);
  const std::string text = global(expr.text) + expr.members;
  const Global& declared = *std::ranges::find(program_.globals, expr.text,
                                              [](const Global& each) { return each.name.text; });
  // Furl's collections give their sizes as Index.
  const bool is_index = expr.members.empty() ? declared.type == "furl::Index"
                                             : declared.type.starts_with("furl::TiledMatrix<") ||
                                                   declared.type.starts_with("furl::Vector<");
  return {is_index ? text : fmt::format("{}({})", helper("wide"), text)};
}

FormulaPrinter::Printed FormulaPrinter::print_binary(const Expr& expr) {
  using Binding = Printed::Binding;
  if (expr.op == Operator::logical_and || expr.op == Operator::logical_or) {
    const auto side = [&](const Expr& part) {
      const bool is_or = part.kind == Expr::Kind::binary && part.op == Operator::logical_or;
      const bool is_and = part.kind == Expr::Kind::binary && part.op == Operator::logical_and;
      const std::string text = condition(part);
      return (is_or || is_and) && part.op != expr.op ? "(" + text + ")" : text;
    };
    const std::string left = side(expr.operands[0]);
    return {fmt::format("{} {} {}", left, symbol(expr.op), side(expr.operands[1])), Binding::loose,
            false, true};
  }
  if (expr.op < Operator::less || expr.op == Operator::bit_xor) return print_arithmetic(expr);
  const std::string left = enclosed(print(expr.operands[0]), Binding::sum);
  const std::string right = enclosed(print(expr.operands[1]), Binding::sum);
  return {fmt::format("{} {} {}", left, symbol(expr.op), right), Binding::loose, false, true};
}

FormulaPrinter::Printed FormulaPrinter::print_arithmetic(const Expr& expr) {
  using Binding = Printed::Binding;
  Printed left = print(expr.operands[0]);
  Printed right = print(expr.operands[1]);
  const bool is_shift = expr.op == Operator::shift_left || expr.op == Operator::shift_right;
  if (!left.is_index && (!right.is_index || is_shift)) left = {"furl::Index(" + left.text + ")"};
  const bool divides = expr.op == Operator::divide || expr.op == Operator::remainder;
  if (divides && expr.operands[1].kind != Expr::Kind::integer) {
    right = {fmt::format("{}({})", helper("divisor"), right.text)};
  }
  const Binding binding = expr.op <= Operator::remainder  ? Binding::product
                          : expr.op <= Operator::subtract ? Binding::sum
                                                          : Binding::loose;
  const Binding left_loosest = binding == Binding::loose ? Binding::tight : binding;
  const Binding right_loosest = binding == Binding::sum ? Binding::product : Binding::tight;
  return {fmt::format("{} {} {}", enclosed(left, left_loosest), symbol(expr.op),
                      enclosed(right, right_loosest)),
          binding};
}

std::vector<FormulaPrinter::Variable> FormulaPrinter::visible_variables() const {
  std::vector<Variable> visible;
  for (const Variable& variable : variables_) {
    std::erase_if(visible, [&](const Variable& v) { return v.jdf_name == variable.jdf_name; });
    visible.push_back(variable);
  }
  return visible;
}

std::string FormulaPrinter::call(CFunction function, std::vector<std::string> arguments) {
  const auto known = std::ranges::find_if(c_functions_, [&](const CFunction& other) {
    return other.code.text == function.code.text && other.type == function.type &&
           other.locals == function.locals && other.reads_a_global == function.reads_a_global;
  });
  function.name = fmt::format("furl_{}_formula_{}", c_name_, known - c_functions_.begin());
  if (known == c_functions_.end()) c_functions_.push_back(function);
  arguments.insert(arguments.begin(), names_.own("taskpool"));
  return fmt::format("{}({})", function.name, join(arguments));
}

std::string FormulaPrinter::call_c(const Expr& expr, const std::string& type) {
  CFunction function{{}, type, {expr.text, expr.location}, {}, expr.kind != Expr::Kind::code};
  std::vector<std::string> arguments;
  for (const Variable& variable : visible_variables()) {
    function.locals.push_back(variable.jdf_name);
    arguments.push_back(variable.cpp_name);
  }
  return call(function, arguments);
}

std::string FormulaPrinter::call_c_for_global(const std::string& text, const Location& location) {
  return call({{}, "int64_t", {text, location}, {}, true, true}, {});
}

std::string FormulaPrinter::call_inline_code(const Expr& expr) {
  if (program_.is_c) return call_c(expr, "int");
  if (in_constructor_) {
    if (expr.kind == Expr::Kind::string) return fmt::format("{}({})", helper("wide"), expr.text);
    return fmt::format("[&]() -> furl::Index {{ {}\n}}()", expr.text);
  }
  for (const std::string& word : words_of(expr.text)) {
    const int mentioned = index_of(program_.globals, word);
    if (mentioned >= 0 && program_.globals[mentioned].dimensions == 0) mentioned_.insert(word);
  }
  std::vector<std::string> parameters;
  std::vector<std::string> values;
  for (const Variable& variable : visible_variables()) {
    parameters.push_back("const furl::Index " + names_.user(variable.jdf_name));
    values.push_back(variable.cpp_name);
  }
  const std::string function =
      names_.part("code", fmt::format("{}_{}", expr.location.line, expr.location.column));
  if (std::ranges::count(inline_code_, &expr, &InlineCode::expr) == 0) {
    inline_code_.push_back({&expr, function, parameters});
  }
  return fmt::format("{}({})", function, join(values));
}

void FormulaPrinter::write_inline_code(CodeWriter& out) const {
  for (const InlineCode& code : inline_code_) {
    out.blank();
    out.open("furl::Index {}({}) const", code.function, join(code.parameters));
    const bool is_quoted = code.expr->kind == Expr::Kind::string;
    Location start = code.expr->location;
    start.column += is_quoted ? 1 : 0;
    if (is_quoted) out.line("return $rt::wide(");
    out.user_code(code.expr->text, start);
    if (is_quoted) out.line(");");
    out.close();
  }
}

}  // namespace furl::compiler
