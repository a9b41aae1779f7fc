#include "compiler/clang/reading.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "analysis/check.hpp"
#include "clang/read_cpp.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler::test {

Reading read(const std::string& jdf, const std::vector<std::string>& flags) {
  const Source source = make_source(TEST_FOLDER "/test.jdf", jdf);
  Diagnostics earlier(source);
  Reading reading;
  reading.program = parse(source, earlier);
  check(reading.program, source, earlier);
  if (earlier.has_errors()) throw std::runtime_error(earlier.text());

  Diagnostics diagnostics(source);
  for (const std::string& remark : read_cpp(reading.program, source, flags, diagnostics)) {
    reading.remarks += remark + "\n";
  }
  for (const Diagnostic& entry : diagnostics.entries()) {
    if (entry.severity != Severity::note) reading.warnings.push_back(entry);
  }
  return reading;
}

std::string prologue(const std::string& code) { return "extern \"C\" %{\n" + code + "\n%}\n"; }

std::string class_with(const std::vector<std::string>& inline_c) {
  std::string text = "\nstep(k, j)\n  k = 0 .. 3\n  j = 0 .. 3\n";
  for (std::size_t i = 0; i < inline_c.size(); ++i) {
    text += fmt::format("  local{} = %{{ {} %}}\n", i, inline_c[i]);
  }
  return text + "  : data(k)\nBODY\nEND\n";
}

const Expr& lifted_local(const Reading& reading, std::size_t number) {
  const Expr& code = reading.program.classes.at(0).definitions.at(2 + number).values;
  if (!code.lifted) throw std::runtime_error("nothing was lifted: " + reading.remarks);
  return *code.lifted;
}

std::string shown(const Expr& formula) {
  constexpr std::array symbols{"*",  "/", "%",  "+",  "-",  "<<", ">>", "<",
                               "<=", ">", ">=", "==", "!=", "^",  "&&", "||"};
  const auto operand = [&](std::size_t i) { return shown(formula.operands.at(i)); };
  switch (formula.kind) {
    case Expr::Kind::integer:
      return std::to_string(formula.value);
    case Expr::Kind::name:
      return formula.text + formula.members;
    case Expr::Kind::string:
      return formula.scope == Scope::global ? "{" + formula.text + "}" : "[" + formula.text + "]";
    case Expr::Kind::negate:
      return "-" + operand(0);
    case Expr::Kind::choice:
      return fmt::format("({} ? {} : {})", operand(0), operand(1), operand(2));
    default:
      return fmt::format("({} {} {})", operand(0), symbols.at(static_cast<std::size_t>(formula.op)),
                         operand(1));
  }
}

}  // namespace furl::compiler::test
