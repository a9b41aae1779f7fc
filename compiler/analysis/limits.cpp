#include "analysis/limits.hpp"

#include <fmt/core.h>

namespace furl::compiler {
namespace {

Location location_of(const Name& name) { return name.location; }
Location location_of(const Dependency& dependency) { return dependency.location; }
Location location_of(const Assumption& assumption) { return assumption.condition.location; }
Location location_of(const auto& named) { return named.name.location; }

}  // namespace

void check_limits(const Program& program, Diagnostics& diagnostics) {
  const auto limit = [&](const char* owner, const auto& items, std::size_t most, const char* what) {
    if (items.size() <= most) return;
    diagnostics.error(location_of(items[most]),
                      fmt::format("{} has at most {} {}", owner, most, what));
  };
  limit("a file", program.assumptions, 256, "assumptions");
  limit("a file", program.globals, 1000, "globals");
  limit("a file", program.classes, 1000, "task classes");
  for (const TaskClass& task_class : program.classes) {
    limit("a task class", task_class.parameters, 32, "parameters");
    limit("a task class", task_class.definitions, 256, "definitions");
    limit("a task class", task_class.flows, 256, "flows");
    for (const Flow& flow : task_class.flows)
      limit("a flow", flow.dependencies, 256, "dependencies");
  }
}

}  // namespace furl::compiler
