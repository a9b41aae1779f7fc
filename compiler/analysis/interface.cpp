#include "analysis/interface.hpp"

#include <algorithm>

#include "analysis/c_text.hpp"
#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

bool has_any_starting(std::string_view text, const Words& starts) {
  return std::ranges::any_of(starts, [&](auto start) { return has_word_starting(text, start); });
}

bool has_parsec_name(std::string_view code) {
  return has_any_starting(code, {"parsec_", "PARSEC_", "__parsec_", "this_task"});
}

bool names_parsec(std::string_view text) {
  const std::string code = only_code(text);
  const std::string with_strings = without_comments(text);
  return has_parsec_name(code) || has_any_starting(with_strings, {"parsec.h", "parsec/"}) ||
         is_followed(code, "es");
}

// The prologue, the epilogue and the inline C of formulas.
bool braced_code_names_parsec(std::string_view text) {
  const std::string code = only_code(text);
  for (std::size_t at = code.find("%{"); at != code.npos; at = code.find("%{", at + 1)) {
    if (has_parsec_name(code.substr(at, code.find("%}", at) - at))) return true;
  }
  return false;
}

bool uses_generated_name(const Body& body, const TaskClass& task_class, const Program& program) {
  const std::string code = only_code(body.code.text);
  const auto uses = [&](const char* prefix, const auto& items) {
    return std::ranges::any_of(
        items, [&](const auto& item) { return !places_of(code, prefix + item.name.text).empty(); });
  };
  return uses("_f_", task_class.flows) || uses("rank_of_", program.globals) ||
         uses("data_of_", program.globals);
}

bool names_furl(std::string_view text) {
  const std::string code = without_comments(text);
  return has_any_starting(code, {"furl::", "furl/"}) || has(code, ".jdf.hpp");
}

bool is_for_cpu(const Body& body) {
  const Property* const type = find_property(body.properties, "type");
  return type == nullptr || lower_case(word_of(type->value).value_or("")) == "cpu";
}

template <typename Visit>
void for_each_dependency(const Program& program, const Visit& visit) {
  for (const TaskClass& task_class : program.classes) {
    for (const Flow& flow : task_class.flows) {
      for (const Dependency& dependency : flow.dependencies) visit(flow, dependency);
    }
  }
}

bool uses_furl(const Program& program, const Source& source) {
  bool found = names_furl(source.text) || find_property(program.options, "template") != nullptr ||
               find_property(program.options, "name") != nullptr;
  for (const Global& global : program.globals) {
    const Property* const type = find_property(global.properties, "type");
    found |= type != nullptr && type->value.text.ends_with('&');
  }
  for_each_dependency(program, [&](const Flow& flow, const Dependency& dependency) {
    found |= find_property(flow.properties, "type") != nullptr ||
             find_property(dependency.properties, "rows") != nullptr;
  });
  return found;
}

// PaRSEC's types alone show nothing, since they also stand for any of Furl's collections.
bool uses_parsec(const Program& program, const Source& source) {
  bool found = program.ending == Ending::triggered || braced_code_names_parsec(source.text) ||
               (program.prologue && names_parsec(program.prologue->text)) ||
               (program.epilogue && names_parsec(program.epilogue->text));
  const std::string code = without_comments(source.text);
  for (const Global& global : program.globals) {
    const Property* const type = find_property(global.properties, "type");
    found |= type != nullptr && classify(type->value.text).kind == CppType::Kind::parsec &&
             is_followed(code, global.name.text);
  }
  for (const TaskClass& task_class : program.classes) {
    for (const Body& body : task_class.bodies) {
      found |= is_for_cpu(body) &&
               (names_parsec(body.code.text) || uses_generated_name(body, task_class, program) ||
                find_property(body.properties, "evaluate") != nullptr ||
                find_property(body.properties, "dyld") != nullptr);
    }
  }
  for_each_dependency(program, [&](const Flow& flow, const Dependency& dependency) {
    for (const Property& property : dependency.properties) {
      found |= flow.access != Access::control && reshapes(property, dependency);
    }
  });
  return found;
}

Ending declared_ending(const Program& program) {
  const Property* const termdet = find_property(program.options, "termdet");
  const Property* const dynamic = find_property(program.options, "dynamic");
  const std::string word = termdet != nullptr ? word_of(termdet->value).value_or("") : "";
  if (word == "user-triggered") return Ending::triggered;
  const bool is_dynamic = word == "dynamic" || (dynamic != nullptr && dynamic->value.value != 0);
  return is_dynamic ? Ending::dynamic : Ending::counted;
}

// PaRSEC lets the tasks of any graph change its count.
Ending implied_ending(const Source& source) {
  const std::string code = only_code(source.text);
  if (has(code, "taskpool_set_nb_tasks")) return Ending::set;
  return has(code, "taskpool_addto_nb_tasks") ? Ending::adjusted : Ending::counted;
}

}  // namespace

void resolve_interface(Program& program, const Source& source) {
  program.ending = declared_ending(program);
  program.is_c = source.caller != Interface::furl && !uses_furl(program, source) &&
                 (source.caller == Interface::parsec || uses_parsec(program, source));
  if (program.is_c && program.ending == Ending::counted) program.ending = implied_ending(source);
}

Interface interface_of_caller(std::string_view text, const std::string& jdf_name) {
  const std::string code = without_comments(text);
  if (has_word_starting(code, jdf_name + ".hpp")) return Interface::furl;
  return names_parsec(text) && !names_furl(text) ? Interface::parsec : Interface::unknown;
}

bool has_cpp_code(const Program& program) {
  std::string text =
      program.prologue.value_or(Code{}).text + program.epilogue.value_or(Code{}).text;
  for (const TaskClass& task_class : program.classes) {
    for (const Body& body : task_class.bodies) text += body.is_compiled ? body.code.text : "";
  }
  const std::string code = only_code(text);
  return has_word_starting(code, "std::") && !has(code, "__cplusplus");
}

bool is_for_parsec_devices(const Body& body, const Program& program) {
  if (body.type != BodyType::cuda && body.type != BodyType::recursive) return false;
  return program.is_c || has_parsec_name(only_code(body.code.text));
}

Words hooks_with_internals() {
  return {"startup_fn", "find_deps_fn", "alloc_deps_fn", "free_deps_fn"};
}

bool is_of_shape(std::string_view property) {
  const std::size_t end = std::min(property.find('_'), property.size());
  return contains({"type", "layout", "count", "displ"}, property.substr(0, end)) &&
         contains({"", "_remote", "_data"}, property.substr(end));
}

bool has_shapes(const Dependency& dependency) {
  return std::ranges::any_of(dependency.properties,
                             [](const Property& each) { return is_of_shape(each.name.text); });
}

bool reshapes(const Property& property, const Dependency& dependency) {
  const std::string& name = property.name.text;
  if (name == "type" || name == "type_data") return word_of(property.value) != "DEFAULT";
  if (name == "count") return !has_endpoint(dependency, Endpoint::Kind::new_data);
  return is_of_shape(name) && name != "type_remote";
}

bool may_convert(const Dependency& dependency) {
  return std::ranges::any_of(dependency.properties, [&](const Property& property) {
    return !property.name.text.ends_with("_remote") && reshapes(property, dependency);
  });
}

std::vector<std::string> slot_names(const Program& program) {
  std::vector<std::string> names{"DEFAULT"};
  for_each_dependency(program, [&](const Flow& /*flow*/, const Dependency& dependency) {
    for (const Property& property : dependency.properties) {
      const std::optional<std::string> name = word_of(property.value);
      const bool is_type = contains({"type", "type_remote", "type_data"}, property.name.text);
      if (is_type && name && std::ranges::count(names, *name) == 0) names.push_back(*name);
    }
  });
  return names;
}

}  // namespace furl::compiler
