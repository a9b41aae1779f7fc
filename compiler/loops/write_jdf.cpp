#include "loops/write_jdf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "analysis/c_text.hpp"
#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"

namespace furl::compiler::loops {
namespace {

constexpr std::size_t line_width = 100;

/// The blank at which to break a long line, from `from` on: the last of the loosest that fit. It is
/// before an operator or after a comma, so no line can be taken for END or BODY.
std::size_t best_break(const std::string& line, std::size_t from) {
  const std::string code = only_code(line);
  const std::vector<std::string> marks{" ? ", " : ", " .. ", " || ", " && ",
                                       ", ",  " + ", " - ",  " * "};
  std::size_t best = std::string::npos;
  std::ptrdiff_t best_cost = 0;
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < code.size() && (at < line_width || best == code.npos); ++at) {
    depth += code[at] == '(' || code[at] == '[' ? 1 : code[at] == ')' || code[at] == ']' ? -1 : 0;
    const auto mark = std::ranges::find_if(
        marks, [&](const std::string& each) { return code.compare(at, each.size(), each) == 0; });
    if (at < from || mark == marks.end()) continue;
    const std::ptrdiff_t cost = depth * std::ssize(marks) + (mark - marks.begin());
    if (best != code.npos && cost > best_cost) continue;
    best = code.find(' ', at);
    best_cost = cost;
  }
  return best;
}

std::string wrapped(std::string line, std::size_t indent) {
  std::string text;
  while (line.size() > line_width) {
    const std::size_t at = best_break(line, indent + 12);
    if (at == std::string::npos) break;
    text += line.substr(0, at) + "\n";
    line = std::string(indent, ' ') + line.substr(at + 1);
  }
  return text + line + "\n";
}

template <typename Item>
std::size_t longest_name(const std::vector<Item>& items) {
  std::size_t longest = 0;
  for (const Item& item : items) longest = std::max(longest, item.name.text.size());
  return longest;
}

std::string globals_text(const std::vector<Global>& globals) {
  std::vector<Global> arguments = globals;
  std::erase_if(arguments, [](const Global& global) { return global.initial.has_value(); });
  std::string text;
  for (const Global& global : globals) {
    Expr type = node(Expr::Kind::string, {});
    type.text = global.type;
    if (global.initial) {
      text += fmt::format("{} = {} [{}hidden]\n", global.name.text, formula_text(*global.initial),
                          global.type.empty() ? "" : "type = " + global.type + " ");
    } else if (global.type == "furl::Index") {
      text += global.name.text + "\n";
    } else {
      text += fmt::format("{:{}} [type = {}]\n", global.name.text, longest_name(arguments),
                          formula_text(type));
    }
  }
  return text;
}

std::string flows_text(const std::vector<Flow>& flows) {
  const bool has_reader = std::ranges::count(flows, Access::read, &Flow::access) > 0;
  std::string text;
  for (const Flow& flow : flows) {
    std::string start = fmt::format("  {:{}} {:{}} ", flow.access == Access::read ? "READ" : "RW",
                                    has_reader ? 4 : 2, flow.name.text, longest_name(flows));
    for (const Dependency& dependency : flow.dependencies) {
      const std::string arrow = dependency.is_input ? "<-" : "->";
      text += wrapped(start + arrow + output_text(dependency).substr(2), start.size() + 5);
      start.assign(start.size(), ' ');
    }
  }
  return text;
}

std::string class_text(const TaskClass& task_class) {
  std::string parameters;
  for (const Name& name : task_class.parameters) {
    parameters += (parameters.empty() ? "" : ", ") + name.text;
  }
  std::string text = fmt::format("{}({})\n", task_class.name.text, parameters);
  for (const Definition& definition : task_class.definitions) {
    text +=
        wrapped(fmt::format("  {} = {}", definition.name.text, formula_text(definition.values)), 6);
  }
  Dependency affinity;
  affinity.endpoint = task_class.affinity;
  text += wrapped("  :" + output_text(affinity).substr(2), 6) + flows_text(task_class.flows);
  if (task_class.priority) text += wrapped("  ; " + formula_text(*task_class.priority), 6);
  text += "BODY\n";
  std::istringstream lines(task_class.bodies[0].code.text);
  for (std::string line; std::getline(lines, line);) text += wrapped("  " + line, 6);
  return text + "END\n";
}

}  // namespace

std::string write_jdf(const Program& program, bool infers_outputs) {
  std::string text = "extern \"C\" %{\n" + program.prologue->text + "%}\n\n";
  text += fmt::format("%option name = \"{}\"\n", program.graph_name);
  if (infers_outputs) text += "%option infer_outputs\n";
  text += "\n" + globals_text(program.globals);
  for (const Assumption& assumption : program.assumptions) {
    text += "%assume " + assumption.text + "\n";
  }
  for (const TaskClass& task_class : program.classes) text += "\n" + class_text(task_class);
  return text;
}

}  // namespace furl::compiler::loops
