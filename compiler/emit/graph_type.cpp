#include "emit/graph_type.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace furl::compiler {
namespace {

std::string cpp_type(const Global& global) {
  if (global.untyped && global.dimensions > 0) {
    const std::vector<std::string> indices(global.dimensions, "furl::Index");
    return fmt::format("furl::detail::UntypedCollection<{}>", join(indices));
  }
  // A name cannot simply follow the type of a pointer to a function.
  const bool wraps_name = global.type.ends_with(')');
  return wraps_name ? fmt::format("std::type_identity_t<{}>", global.type) : global.type;
}

// Unlike a formula, a default need not be an integer.
std::string initial_value(const Global& global, Names& names, FormulaPrinter& formulas) {
  const Expr& initial = *global.initial;
  switch (initial.kind) {
    case Expr::Kind::string:
      return initial.text;
    case Expr::Kind::name:
      return names.user(initial.text) + initial.members;
    case Expr::Kind::code:
      return fmt::format("[&]() -> {} {{ {}\n}}()", cpp_type(global), initial.text);
    default:
      return formulas.value(initial);
  }
}

}  // namespace

GraphType::GraphType(const Program& program, Names& names) : program_(program), names_(names) {
  const std::size_t last_colons = program.graph_name.rfind("::");
  const bool is_qualified = last_colons != std::string::npos;
  name_space = is_qualified ? program.graph_name.substr(0, last_colons) : "";
  name = program.graph_name.substr(is_qualified ? last_colons + 2 : 0);
  if (!program.template_head.empty()) arguments = "<" + join(program.template_parameters) + ">";
  for (const Global& global : program.globals) {
    if (!global.hidden) arguments_.push_back(&global);
  }
}

void GraphType::write_template_head(CodeWriter& out) const {
  if (!arguments.empty()) out.line("template <{}>", program_.template_head);
}

std::string GraphType::field(const Global& global) const {
  return cpp_type(global) + " " + names_.user(global.name.text);
}

void GraphType::write_fields(CodeWriter& out) const {
  for (const Global& global : program_.globals) {
    out.blame(global.name.location);
    out.line("{};", field(global));
  }
  if (!program_.globals.empty()) out.stop_blaming();
}

std::string GraphType::parameters(std::size_t count) const {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < count; ++i) parts.push_back(field(*arguments_[i]));
  return join(parts);
}

// A default may use earlier globals, which a C++ default argument cannot: hence overloads.
std::size_t GraphType::fewest_arguments() const {
  std::size_t count = arguments_.size();
  while (count > 0 && arguments_[count - 1]->initial) --count;
  return count;
}

std::string GraphType::instantiate_function(const std::string& template_arguments) const {
  return fmt::format("furl::detail::Graph furl_instantiate(const {}{}& {})", name,
                     template_arguments, names_.own("graph"));
}

void GraphType::write_declaration(CodeWriter& out) const {
  out.line("/// Hand it to furl::Context::run() or start(), which copy it.");
  write_template_head(out);
  out.open("struct {}", name);
  write_fields(out);
  for (std::size_t count = fewest_arguments(); count <= arguments_.size(); ++count) {
    out.line("explicit {}({});", name, parameters(count));
  }
  out.close(";");
  out.blank();
  write_template_head(out);
  out.line("{};", instantiate_function(arguments));
}

void GraphType::write_constructors(CodeWriter& out, FormulaPrinter& formulas) const {
  formulas.begin(nullptr);
  formulas.set_in_constructor(true);
  for (std::size_t count = fewest_arguments(); count <= arguments_.size(); ++count) {
    out.blank();
    write_template_head(out);
    out.line("{0}{1}::{0}({2})", name, arguments, parameters(count));
    const char* separator = ":";
    for (const Global& global : program_.globals) {
      const std::string field_name = names_.user(global.name.text);
      const auto given = std::span(arguments_).first(count);
      std::string value;
      if (std::ranges::count(given, &global) > 0) {
        value = field_name;
      } else if (global.initial) {
        value = initial_value(global, names_, formulas);
        out.blame(global.initial->location);
      }
      out.line("    {} {}({})", std::exchange(separator, ","), field_name, value);
      if (value != field_name && global.initial) out.stop_blaming();
    }
    out.line("{{}}");
  }
  formulas.set_in_constructor(false);
}

}  // namespace furl::compiler
