#include "clang/unit.hpp"

#include <fmt/format.h>

#include "analysis/cpp_type.hpp"
#include "clang/cpp_tokens.hpp"
#include "clang/findings.hpp"
#include "clang/prelude.hpp"

namespace furl::compiler {
namespace {

using unit_names::unknown_type;

std::set<std::string> members_in(const std::string& code) {
  std::set<std::string> members;
  std::string_view previous;
  for (const std::string_view token : cpp_tokens(code)) {
    const bool is_member = (previous == "." || previous == "->") && is_identifier(token);
    if (is_member && !is_cpp_keyword(token)) members.emplace(token);
    previous = token;
  }
  return members;
}

/// As in the generated code, the file's names win over macros.
std::string declaration(const std::string& type, const std::string& name) {
  return fmt::format("\n#undef {1}\n{0} {1}", type, cpp_name(name));
}

std::string template_parameters(const Program& program) {
  std::string text;
  const std::vector<std::string> declared = split_list(program.template_head, ',');
  for (std::size_t i = 0; i < program.template_parameters.size() && i < declared.size(); ++i) {
    const std::string& name = program.template_parameters[i];
    const std::string type = declared[i].substr(0, declared[i].rfind(name));
    const Words words = cpp_tokens(type);
    if (classify(type).kind == CppType::Kind::integer) {
      text += declaration("extern const " + type, name) + ";";
    } else if (contains(words, "class") || contains(words, "typename") ||
               contains(words, "Scalar")) {
      text += declaration(std::string("typedef ") + unknown_type, name) + ";";
    } else {
      text += declaration(std::string("extern ") + unknown_type, name) + ";";
    }
  }
  return text;
}

// If Clang drops the inner declaration, the outer one still hides what the prologue declares.
std::string globals(const Program& program) {
  std::string outer;
  std::string inner;
  for (const Global& global : program.globals) {
    outer += declaration(std::string("extern ") + unknown_type, global.name.text) + ";";
    const bool is_standard_template = global.type.find("std::") < global.type.find('<') &&
                                      global.type.find('<') != std::string::npos;
    if (is_standard_template || !is_balanced(cpp_tokens(global.type))) continue;
    inner += declaration("extern " + global.type, global.name.text) + ";";
  }
  return fmt::format("\nnamespace {0} {{{1}\nnamespace {0} {{{2}\n", unit_names::graph, outer,
                     inner);
}

std::string formula(const Snippet& snippet, std::size_t number) {
  const std::string& code = snippet.expr->text;
  if (!is_balanced(cpp_tokens(code))) return {};  // It would swallow the formulas that follow.
  std::vector<std::string> parameters;
  for (const Snippet::Variable& variable : snippet.variables) {
    parameters.push_back(declaration("const long", variable.name));
  }
  return fmt::format("long {}{}({}) {{\n{}\n}}\n", unit_names::formula, number,
                     fmt::join(parameters, ","),
                     snippet.expr->kind == Expr::Kind::code ? code : "return (" + code + "\n);");
}

std::string body_head(const TaskClass& task_class, std::size_t number) {
  std::vector<std::string> parameters;
  for (const Definition& local : task_class.definitions) {
    parameters.push_back(declaration("long", local.name.text));
  }
  for (const Flow& flow : task_class.flows) {
    if (flow.access == Access::control) continue;
    parameters.push_back(
        declaration(is_untyped_read(flow) ? "void*" : unknown_type, flow.name.text));
  }
  return fmt::format("int {}{}({}) {{{{\n", unit_names::body, number, fmt::join(parameters, ","));
}

}  // namespace

Unit make_unit(const Program& program, const Snippets& snippets,
               const std::vector<ClassBody>& bodies) {
  Unit unit;
  std::string& text = unit.text;
  if (program.prologue) text = program.prologue->text;
  text += fmt::format("\n\n;namespace {} {{{}{}", unit_names::parameters,
                      template_parameters(program), globals(program));
  for (std::size_t i = 0; i < snippets.all.size(); ++i) text += formula(snippets.all[i], i);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    text += body_head(*bodies[i].task_class, i);
    unit.body_offsets.push_back(text.size());
    text += bodies[i].body->code.text + "\n}}\n";
  }
  text += "}}}\n";

  const std::string start = prelude(members_in(text), snippets.integer_members);
  text.insert(0, start);
  for (std::size_t& offset : unit.body_offsets) offset += start.size();
  return unit;
}

}  // namespace furl::compiler
