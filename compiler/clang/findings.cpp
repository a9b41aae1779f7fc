#include "clang/findings.hpp"

#include <iomanip>
#include <sstream>

namespace furl::compiler {
namespace {

template <typename Value, typename Written = Value>
Value read(std::istream& in) {
  Written value{};
  in >> value;
  return static_cast<Value>(value);
}

}  // namespace

void write_formula(std::ostream& out, const Expr& expr) {
  out << ' ' << static_cast<int>(expr.kind) << ' ' << static_cast<int>(expr.op) << ' '
      << static_cast<int>(expr.scope) << ' ' << expr.depth << ' ' << expr.value << ' '
      << std::quoted(expr.text) << ' ' << std::quoted(expr.members) << ' ' << expr.operands.size();
  for (const Expr& operand : expr.operands) write_formula(out, operand);
}

Expr read_formula(std::istream& in) {
  Expr expr;
  expr.kind = read<Expr::Kind, int>(in);
  expr.op = read<Operator, int>(in);
  expr.scope = read<Scope, int>(in);
  in >> expr.depth >> expr.value >> std::quoted(expr.text) >> std::quoted(expr.members);
  for (int left = read<int>(in); left > 0; --left) expr.operands.push_back(read_formula(in));
  return expr;
}

std::string encode(const Findings& findings) {
  std::ostringstream out;
  for (const auto& [number, formula] : findings.formulas) {
    out << "\nformula " << number;
    write_formula(out, formula);
  }
  for (const auto& [body, names] : findings.mentions) {
    for (const std::string& name : names) out << "\nmention " << body << ' ' << name;
  }
  for (const auto& [body, flow, begin, end] : findings.writes) {
    out << "\nwrite " << body << ' ' << flow << ' ' << begin << ' ' << end;
  }
  for (const std::string& name : findings.guessed_extremes) out << "\nextreme " << name;
  for (const std::string& name : findings.guessed_members) out << "\nmember " << name;
  for (const std::string& name : findings.undeclared) out << "\nundeclared " << name;
  out << "\nend\n";
  return out.str();
}

std::optional<Findings> decode(const std::string& text) {
  Findings findings;
  std::istringstream in(text);
  for (std::string word; in >> word;) {
    if (word == "end") return findings;
    if (word == "formula") {
      Expr& formula = findings.formulas[read<std::size_t>(in)];
      formula = read_formula(in);
    } else if (word == "mention") {
      std::set<std::string>& names = findings.mentions[read<std::size_t>(in)];
      names.insert(read<std::string>(in));
    } else if (word == "write") {
      auto& [body, flow, begin, end] = findings.writes.emplace_back();
      in >> body >> flow >> begin >> end;
    } else if (word == "extreme") {
      findings.guessed_extremes.insert(read<std::string>(in));
    } else if (word == "member") {
      findings.guessed_members.insert(read<std::string>(in));
    } else {
      findings.undeclared.insert(read<std::string>(in));
    }
  }
  return std::nullopt;
}

}  // namespace furl::compiler
