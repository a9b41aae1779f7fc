// The %option lines.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/interface.hpp"
#include "analysis/passes.hpp"

namespace furl::compiler {
namespace {

void check_option_names(const Properties& options, Diagnostics& diagnostics) {
  const Words known = {"name",    "template",          "instantiate",          "infer_outputs",
                       "termdet", "nb_local_tasks_fn", "no_taskpool_instance", "PARSEC_ARENA_STRUT",
                       "dynamic"};
  for (const Property& option : options) {
    const Name& name = option.name;
    if (!contains(known, name.text)) {
      diagnostics.warning(name.location, fmt::format("unknown option '{}' is ignored{}", name.text,
                                                     did_you_mean(name.text, known)));
    } else if (find_property(options, name.text) != &option) {
      diagnostics.warning(name.location,
                          fmt::format("option '{}' is set again below, which wins", name.text));
    }
  }
}

void check_termination(const Properties& options, Diagnostics& diagnostics) {
  const Property* option = find_property(options, "termdet");
  if (option == nullptr) return;
  if (!contains({"local", "dynamic", "user-triggered"}, word_of(option->value).value_or(""))) {
    diagnostics.error(option->value.location,
                      R"(termdet must be "local", "dynamic" or "user-triggered")");
  }
}

std::string name_from_path(std::string_view path) {
  std::string_view stem = path.substr(path.find_last_of('/') + 1);
  stem = stem.substr(0, stem.find_last_of('.'));
  std::string name;
  for (const char c : stem) {
    const bool is_letter = c != '_' && is_identifier({&c, 1});
    if (name.empty() && !is_letter) continue;
    // Two underscores in a row would make a name that C++ reserves.
    if (is_identifier_character(c) && c != '_') {
      name += c;
    } else if (name.back() != '_') {
      name += '_';
    }
  }
  return name + (name.empty() || name.back() == '_' ? "graph" : "_graph");
}

bool is_qualified_name(std::string_view name) {
  for (;;) {
    const std::size_t colons = name.find("::");
    const std::string_view part = name.substr(0, colons);
    if (!is_identifier(part) || is_cpp_keyword(part)) return false;
    if (colons == std::string_view::npos) return true;
    name.remove_prefix(colons + 2);
  }
}

void resolve_name(Program& program, const Source& source, Diagnostics& diagnostics) {
  const Property* option = find_property(program.options, "name");
  program.graph_name =
      option != nullptr ? word_of(option->value).value_or("") : name_from_path(source.path);
  if (option != nullptr && !is_qualified_name(program.graph_name)) {
    diagnostics.error(
        option->value.location,
        R"(the graph's name must suit a C++ struct, as "my_graph" or "ns::my_graph")");
  }
}

/// The last word of "furl::Scalar T", or nothing if `declaration` is not of that form.
std::string declared_name(std::string_view declaration) {
  const std::size_t blank = declaration.find_last_of(" \t");
  const std::string_view name = declaration.substr(blank + 1);
  const bool plain = declaration.find_first_of("=.") == std::string_view::npos;
  if (blank == std::string_view::npos || !plain || !is_identifier(name) || is_cpp_keyword(name)) {
    return {};
  }
  return std::string(name);
}

bool resolve_template(Program& program, Diagnostics& diagnostics) {
  const Property* option = find_property(program.options, "template");
  if (option == nullptr) return true;
  program.template_head = trimmed(word_of(option->value).value_or(""));
  std::vector<std::string>& names = program.template_parameters;
  for (const std::string& declaration : split_list(program.template_head, ',')) {
    const std::string name = declared_name(declaration);
    if (name.empty() || std::count(names.begin(), names.end(), name) > 0) {
      diagnostics.error(option->value.location,
                        "each template parameter needs a kind and a name of its own, with no "
                        R"(default, as in "furl::Scalar T, int Width")");
      return false;
    }
    names.push_back(name);
  }
  return true;
}

void resolve_instantiations(Program& program, Diagnostics& diagnostics) {
  const std::size_t count = program.template_parameters.size();
  const Property* option = find_property(program.options, "instantiate");
  if (option == nullptr) {
    if (count == 1 && program.template_head.starts_with("furl::Scalar ")) {
      program.instantiations = {"float", "double", "std::complex<float>", "std::complex<double>"};
    }
    return;
  }
  const std::optional<std::string> text = word_of(option->value);
  if (count == 0 || !text) {
    diagnostics.error(option->value.location,
                      count == 0 ? "there is nothing to instantiate without '%option template'"
                                 : R"('instantiate' must be a string, as in "int; long")");
    return;
  }
  std::vector<std::string>& lists = program.instantiations;
  for (const std::string& list : split_list(*text, ';')) {
    if (list.empty() || std::count(lists.begin(), lists.end(), list) > 0) continue;
    if (split_list(list, ',').size() == count) {
      lists.push_back(list);
    } else {
      diagnostics.error(option->value.location,
                        fmt::format("'{}' does not match the template parameters '{}'; "
                                    "instantiations are separated by ';'",
                                    list, program.template_head));
    }
  }
}

}  // namespace

void resolve_options(Program& program, const Source& source, Diagnostics& diagnostics) {
  check_option_names(program.options, diagnostics);
  check_termination(program.options, diagnostics);
  resolve_interface(program, source);
  read_switch(program.options, "infer_outputs", diagnostics);
  resolve_name(program, source, diagnostics);
  if (resolve_template(program, diagnostics)) resolve_instantiations(program, diagnostics);
}

}  // namespace furl::compiler
