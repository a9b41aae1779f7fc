#include "analysis/declarations.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/cpp_type.hpp"

namespace furl::compiler {

void report_duplicate(std::string_view what, const Name& name, const Name& first,
                      Diagnostics& diagnostics) {
  diagnostics.error(name.location, fmt::format("{} '{}' is defined twice", what, name.text));
  diagnostics.note(first.location, "it was first defined here");
}

void check_not_template_parameter(std::string_view what, const Name& name, const Program& program,
                                  Diagnostics& diagnostics) {
  for (const std::string& parameter : program.template_parameters) {
    if (parameter != name.text) continue;
    diagnostics.error(name.location,
                      fmt::format("{} '{}' has the name of a template parameter", what, name.text));
  }
}

void warn_of_misspelt(const Properties& properties, const Words& known, Diagnostics& diagnostics) {
  for (const Property& property : properties) {
    const Name& name = property.name;
    if (contains(known, name.text)) continue;
    const std::string guess = did_you_mean(name.text, known);
    if (guess.empty()) continue;
    diagnostics.warning(name.location,
                        fmt::format("unknown property '{}' is ignored{}", name.text, guess));
  }
}

std::optional<std::string> word_of(const Expr& value) {
  const bool plain_name = value.kind == Expr::Kind::name && value.members.empty();
  if (plain_name || value.kind == Expr::Kind::string) return value.text;
  return std::nullopt;
}

std::optional<bool> read_switch(const Properties& properties, std::string_view name,
                                Diagnostics& diagnostics) {
  const Property* property = find_property(properties, name);
  if (property == nullptr) return std::nullopt;
  if (property->value.kind == Expr::Kind::integer) return property->value.value != 0;
  diagnostics.error(property->value.location, fmt::format("'{}' must be on or off", name));
  return std::nullopt;
}

std::optional<std::string> read_type(const Properties& properties, Diagnostics& diagnostics) {
  const Property* property = find_property(properties, "type");
  if (property == nullptr) return std::nullopt;
  const std::string type = trimmed(word_of(property->value).value_or(""));
  if (type.empty()) {
    diagnostics.error(property->value.location, "'type' must be a C++ type, as a name or a string");
    return std::nullopt;
  }
  // `type = long double` reads as two properties, and would silently mean `long`.
  const Property* next = property == &properties.back() ? nullptr : property + 1;
  if (next != nullptr && (is_type_keyword(next->name.text) || type == "const")) {
    diagnostics.error(spanning(property->value.location, next->name.location),
                      "put a type of several words in quotes");
    return std::nullopt;
  }
  return type;
}

bool is_scalar_parameter(const std::string& type, const Program& program) {
  const std::vector<std::string> declarations = split_list(program.template_head, ',');
  return std::count(declarations.begin(), declarations.end(), "furl::Scalar " + type) > 0;
}

bool infers_outputs(const Program& program) {
  const Property* option = find_property(program.options, "infer_outputs");
  return option != nullptr && option->value.value != 0;
}

}  // namespace furl::compiler
