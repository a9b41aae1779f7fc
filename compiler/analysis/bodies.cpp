// Which of a task class's bodies are compiled.
#include <fmt/core.h>

#include "analysis/costs.hpp"
#include "analysis/declarations.hpp"
#include "analysis/interface.hpp"
#include "analysis/passes.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

/// In BodyType's order.
Words type_names() { return {"CPU", "CUDA", "HIP", "LEVEL_ZERO", "RECURSIVE"}; }

std::optional<BodyType> read_body_type(const Body& body, Diagnostics& diagnostics) {
  const Property* property = find_property(body.properties, "type");
  if (property == nullptr) return BodyType::cpu;
  const Words names = type_names();
  const std::string word = word_of(property->value).value_or("");
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (lower_case(word) == lower_case(names[i])) return static_cast<BodyType>(i);
  }
  // The nearest spelling to GPU is the opposite of what was meant.
  const std::string guess =
      lower_case(word) == "gpu" ? "; did you mean 'CUDA'?" : did_you_mean(word, names);
  diagnostics.error(property->value.location,
                    guess.empty() ? "a body's type must be CPU, CUDA, HIP, LEVEL_ZERO or RECURSIVE"
                                  : fmt::format("unknown body type '{}'{}", word, guess));
  return std::nullopt;
}

// PaRSEC calls these to choose a body or to move its data. Without them it could give a wrong
// result, whereas the CPU body is always right.
const Property* find_hook(const Body& body) {
  for (const Property& property : body.properties) {
    if (contains({"evaluate", "dyld", "stage_in", "stage_out"}, property.name.text)) {
      return &property;
    }
  }
  return nullptr;
}

bool should_compile(const Body& body, const TaskClass& task_class, const Program& program,
                    Diagnostics& diagnostics) {
  if (is_for_parsec_devices(body, program)) return false;
  if (body.type == BodyType::hip || body.type == BodyType::level_zero) return false;
  const std::string type(type_names()[static_cast<std::size_t>(body.type)]);
  if (const Body* const first = find_body(task_class, body.type)) {
    const std::string second = fmt::format("'{}' has a second {} body", task_class.name.text, type);
    if (body.type == BodyType::cpu) {
      diagnostics.error(body.location, second);
    } else {
      diagnostics.warning(body.location, second + ", which is left out");
    }
    diagnostics.note(first->location, "the first is here");
    return false;
  }
  const Property* const hook = find_hook(body);
  if (hook == nullptr || body.type == BodyType::cpu) return true;
  diagnostics.warning(
      hook->name.location,
      fmt::format("'{}' is not supported, so this {} body is left out", hook->name.text, type));
  return false;
}

void resolve_class(TaskClass& task_class, const Program& program, Diagnostics& diagnostics) {
  bool knows_all_types = true;
  for (Body& body : task_class.bodies) {
    warn_of_misspelt(body.properties,
                     {"type", "evaluate", "dyld", "dyldtype", "device", "batch", "weight",
                      "stage_in", "stage_out", "seconds", "parallel", "cores"},
                     diagnostics);
    const std::optional<BodyType> type = read_body_type(body, diagnostics);
    knows_all_types &= type.has_value();
    body.type = type.value_or(BodyType::cpu);
    const Property* const device = find_property(body.properties, "device");
    if (device != nullptr && (type == BodyType::cpu || type == BodyType::recursive)) {
      diagnostics.warning(device->name.location, "'device' is ignored without 'type = CUDA'");
    }
    body.is_compiled = type && should_compile(body, task_class, program, diagnostics);
  }
  const Body* const recursive = find_body(task_class, BodyType::recursive);
  if (recursive != nullptr && knows_all_types && find_body(task_class, BodyType::cpu) == nullptr) {
    diagnostics.error(recursive->location,
                      fmt::format("'{}' needs a CPU body beside its RECURSIVE one, for the tasks "
                                  "that are not split",
                                  task_class.name.text));
  }
  if (knows_all_types) check_costs(task_class, program, diagnostics);
}

}  // namespace

void resolve_bodies(Program& program, Diagnostics& diagnostics) {
  for (TaskClass& task_class : program.classes) resolve_class(task_class, program, diagnostics);
}

}  // namespace furl::compiler
