// The parts of the language that furlc checks, but cannot generate code for.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/c_text.hpp"
#include "analysis/check.hpp"
#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/expression.hpp"
#include "analysis/interface.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

void note_ignored(const Properties& properties, const Words& hooks, Diagnostics& diagnostics) {
  for (const Property& property : properties) {
    if (!contains(hooks, property.name.text)) continue;
    diagnostics.note(property.name.location,
                     fmt::format("'{}' is ignored: Furl does this itself", property.name.text));
  }
}

void check_options(const Program& program, Diagnostics& diagnostics) {
  if (program.ending == Ending::counted || program.is_c) return;
  const Property* option = find_property(program.options, "termdet");
  if (option == nullptr) option = find_property(program.options, "dynamic");
  if (program.ending == Ending::triggered) {
    diagnostics.error(option->value.location,
                      "only PaRSEC's C interface lets a task end its graph; with \"dynamic\", a "
                      "graph ends when it has no task left to run");
  } else if (has_cuda_body(program)) {
    diagnostics.error(option->value.location,
                      "a graph with a CUDA body cannot end dynamically: its tasks must be counted");
  }
}

void check_global(const Global& global, Diagnostics& diagnostics) {
  if (!global.initial || global.hidden) return;
  diagnostics.warning(global.name.location,
                      fmt::format("as in PaRSEC, '{}' is an argument, but its default replaces "
                                  "what is passed; is 'hidden' missing?",
                                  global.name.text));
}

void check_definition(const Definition& definition, Diagnostics& diagnostics) {
  const auto is_range = [](const auto& item) { return item.values.kind == Expr::Kind::range; };
  const BracketIndices& indices = definition.indices;
  if (definition.parameter >= 0) return;
  if (!is_range(definition) && std::none_of(indices.begin(), indices.end(), is_range)) return;
  diagnostics.error(definition.name.location,
                    fmt::format("'{}' takes several values, so it must be one of the class's "
                                "parameters: otherwise its tasks could not be told apart",
                                definition.name.text));
}

void check_dependency(const Dependency& dependency, const Flow& flow, Diagnostics& diagnostics) {
  if (flow.access == Access::control) return;
  const bool on_new = has_endpoint(dependency, Endpoint::Kind::new_data);
  for (const Property& property : dependency.properties) {
    if (!reshapes(property, dependency)) continue;
    const Name& name = property.name;
    diagnostics.error(
        name.location,
        on_new && name.text == "type"
            ? fmt::format("the type of new data goes after the flow's name, as in "
                          "'{} [type = double]', and its size after NEW, as in '[rows = 8]'",
                          flow.name.text)
            : fmt::format("'{}' on a dependency reshapes the data by PaRSEC's datatypes, "
                          "which a graph for Furl's C++ interface does not have",
                          name.text));
    return;
  }
}

// The C compiler's complaint would point into generated code.
void check_type_names(const Dependency& dependency, Diagnostics& diagnostics) {
  for (const Property& property : dependency.properties) {
    const std::string& name = property.name.text;
    if (!is_of_shape(name) || property.value.kind == Expr::Kind::code) continue;
    const std::optional<std::string> word = word_of(property.value);
    const bool is_bad = name.starts_with("type") ? !is_identifier(word.value_or(""))
                                                 : name.starts_with("layout") && !word;
    if (is_bad) {
      diagnostics.error(property.value.location,
                        fmt::format("'{}' must be a name or inline C", name));
    }
  }
}

bool reads(const Expr& formula, const std::string& name) {
  bool found = false;
  for_each_node(formula,
                [&](const Expr& part) { found |= !places_of(only_code(part.text), name).empty(); });
  return found;
}

// One message serves all the targets of an output.
void check_shapes_are_fixed(const Dependency& output, const Flow& flow, Diagnostics& diagnostics) {
  if (output.is_input || output.is_inferred || flow.access == Access::control) return;
  BracketIndices indices = output.indices;
  for (const Endpoint* const target : endpoints_of(output)) {
    indices.insert(indices.end(), target->indices.begin(), target->indices.end());
  }
  for (const Property& property : output.properties) {
    for (const BracketIndex& index : indices) {
      if (!is_of_shape(property.name.text) || !reads(property.value, index.name.text)) continue;
      return diagnostics.error(
          property.value.location,
          fmt::format("'{}' cannot depend on the index '{}', since all the targets of an output "
                      "get the same data; let a task for each target cut out its part",
                      property.name.text, index.name.text));
    }
  }
}

void check_bodies(const TaskClass& task_class, const Program& program, Diagnostics& diagnostics) {
  const Body* const body = find_body(task_class, BodyType::cpu);
  if (body == nullptr) {
    if (find_body(task_class, BodyType::cuda) != nullptr) return;
    diagnostics.error(task_class.name.location,
                      fmt::format("'{}' has no CPU body, and no CUDA body that Furl can run",
                                  task_class.name.text));
    return;
  }
  for (const Body& other : task_class.bodies) {
    if (!is_for_parsec_devices(other, program)) continue;
    diagnostics.note(other.location,
                     "this body is left out, since it is written for PaRSEC's devices: the CPU "
                     "body runs instead");
  }
  for (const Property& property : body->properties) {
    if (!contains({"evaluate", "dyld"}, property.name.text)) continue;
    if (!program.is_c) {
      diagnostics.error(
          property.name.location,
          fmt::format("'{}' on a CPU body needs PaRSEC's C interface", property.name.text));
    } else if (!word_of(property.value) &&
               (property.name.text == "dyld" || property.value.kind != Expr::Kind::code)) {
      diagnostics.error(property.value.location,
                        fmt::format("'{}' must name a function", property.name.text));
    }
  }
}

}  // namespace

void check_supported(const Program& program, Diagnostics& diagnostics) {
  if (diagnostics.has_errors()) return;
  note_ignored(program.options, {"nb_local_tasks_fn"}, diagnostics);
  if (program.is_c) {
    for (const Global& global : program.globals) check_global(global, diagnostics);
  } else {
    note_ignored(program.options, {"no_taskpool_instance"}, diagnostics);
  }
  check_options(program, diagnostics);
  Words hooks = hooks_with_internals();
  hooks.insert(hooks.end(), {"make_key_fn", "hash_struct"});
  for (const TaskClass& task_class : program.classes) {
    note_ignored(task_class.properties, hooks, diagnostics);
    for (const Definition& definition : task_class.definitions) {
      check_definition(definition, diagnostics);
    }
    for (const Flow& flow : task_class.flows) {
      for (const Dependency& dependency : flow.dependencies) {
        if (program.is_c) {
          check_type_names(dependency, diagnostics);
          check_shapes_are_fixed(dependency, flow, diagnostics);
        } else {
          check_dependency(dependency, flow, diagnostics);
        }
      }
    }
    check_bodies(task_class, program, diagnostics);
  }
}

}  // namespace furl::compiler
