// The parts of the language that furlc checks, but cannot generate code for.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/check.hpp"
#include "analysis/declarations.hpp"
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
  const Property* termination = find_property(program.options, "termdet");
  if (termination != nullptr && word_of(termination->value) != "local") {
    diagnostics.error(termination->value.location,
                      "this kind of termination is not supported yet: a graph ends when all the "
                      "tasks that its formulas define have run");
  }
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

/// `type_remote` does not: it only lets PaRSEC send less, and Furl sends the whole tile.
bool reshapes(const Property& property, bool on_new) {
  const std::string& name = property.name.text;
  if (name == "type" || name == "type_data") return word_of(property.value) != "DEFAULT";
  if (name == "count") return !on_new;
  return contains({"layout", "layout_remote", "layout_data", "count_remote", "count_data", "displ",
                   "displ_remote", "displ_data"},
                  name);
}

void check_dependency(const Dependency& dependency, const Flow& flow, Diagnostics& diagnostics) {
  if (flow.access == Access::control) return;
  const bool on_new = has_endpoint(dependency, Endpoint::Kind::new_data);
  for (const Property& property : dependency.properties) {
    if (!reshapes(property, on_new)) continue;
    const Name& name = property.name;
    diagnostics.error(
        name.location,
        on_new && name.text == "type"
            ? fmt::format("the type of new data goes after the flow's name, as in "
                          "'{} [type = double]', and its size after NEW, as in '[rows = 8]'",
                          flow.name.text)
            : fmt::format("'{}' on a dependency reshapes the data, which is not supported yet",
                          name.text));
    return;
  }
}

void check_bodies(const TaskClass& task_class, Diagnostics& diagnostics) {
  const Body* const body = find_body(task_class, BodyType::cpu);
  if (body == nullptr) {
    if (find_body(task_class, BodyType::cuda) != nullptr) return;
    diagnostics.error(task_class.name.location,
                      fmt::format("'{}' has no CPU body, and no CUDA body that Furl can run",
                                  task_class.name.text));
    return;
  }
  for (const Property& property : body->properties) {
    if (!contains({"evaluate", "dyld"}, property.name.text)) continue;
    diagnostics.error(property.name.location,
                      fmt::format("'{}' on a CPU body is not supported yet", property.name.text));
  }
}

}  // namespace

void check_supported(const Program& program, Diagnostics& diagnostics) {
  if (diagnostics.has_errors()) return;
  note_ignored(program.options, {"nb_local_tasks_fn", "no_taskpool_instance"}, diagnostics);
  check_options(program, diagnostics);
  for (const TaskClass& task_class : program.classes) {
    note_ignored(task_class.properties,
                 {"startup_fn", "make_key_fn", "hash_struct", "find_deps_fn", "alloc_deps_fn",
                  "free_deps_fn"},
                 diagnostics);
    for (const Definition& definition : task_class.definitions) {
      check_definition(definition, diagnostics);
    }
    for (const Flow& flow : task_class.flows) {
      for (const Dependency& dependency : flow.dependencies) {
        check_dependency(dependency, flow, diagnostics);
      }
    }
    check_bodies(task_class, diagnostics);
  }
}

}  // namespace furl::compiler
