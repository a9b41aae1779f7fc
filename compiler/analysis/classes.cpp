// A task class's own parts: parameters, definitions and properties.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/declarations.hpp"
#include "analysis/passes.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

void resolve_parameters(TaskClass& task_class, Diagnostics& diagnostics) {
  const std::vector<Name>& parameters = task_class.parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Name& name = parameters[i];
    const auto first = std::find_if(parameters.begin(), parameters.end(),
                                    [&](const Name& other) { return other.text == name.text; });
    const int definition = index_of(task_class.definitions, name.text);
    if (&*first != &name) {
      report_duplicate("parameter", name, *first, diagnostics);
    } else if (definition < 0) {
      diagnostics.error(
          name.location,
          fmt::format("parameter '{0}' has no definition, such as '{0} = 0 .. N-1'", name.text));
    } else {
      task_class.definitions[definition].parameter = static_cast<int>(i);
    }
  }
}

void check_definitions(const TaskClass& task_class, const Program& program,
                       Diagnostics& diagnostics) {
  const std::vector<Definition>& definitions = task_class.definitions;
  for (const Definition& definition : definitions) {
    const Name& name = definition.name;
    const Definition& first = definitions[index_of(definitions, name.text)];
    if (&first != &definition) {
      report_duplicate(first.parameter >= 0 ? "parameter" : "local", name, first.name, diagnostics);
    } else if (index_of(program.globals, name.text) >= 0) {
      diagnostics.warning(name.location,
                          fmt::format("local '{}' hides the global of that name", name.text));
    }
    check_not_template_parameter("local", name, program, diagnostics);
  }
}

void check_properties(const TaskClass& task_class, Diagnostics& diagnostics) {
  const Properties& properties = task_class.properties;
  warn_of_misspelt(properties,
                   {"profile", "high_priority", "immediate", "count_deps", "mask_deps", "flops",
                    "time_estimate", "make_key_fn", "hash_struct", "startup_fn", "find_deps_fn",
                    "alloc_deps_fn", "free_deps_fn", "kernel"},
                   diagnostics);
}

}  // namespace

void check_classes(Program& program, Diagnostics& diagnostics) {
  if (program.classes.empty()) diagnostics.error({1, 1, 1, 1}, "this file has no task class");
  for (TaskClass& task_class : program.classes) {
    const Name& name = task_class.name;
    const TaskClass& first = program.classes[index_of(program.classes, name.text)];
    if (&first != &task_class) report_duplicate("task class", name, first.name, diagnostics);
    check_not_template_parameter("task class", name, program, diagnostics);
    check_properties(task_class, diagnostics);
    resolve_parameters(task_class, diagnostics);
    check_definitions(task_class, program, diagnostics);
  }
}

}  // namespace furl::compiler
