#include "analysis/reductions.hpp"

#include <algorithm>

#include "analysis/declarations.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

/// Why the flow cannot reduce, or null.
const char* flow_fault(const Flow& flow, const Program& program) {
  if (program.is_c) return "a file for PaRSEC's interface cannot have 'reduce'";
  if (flow.access == Access::control) {
    return "a CTL flow has no data to reduce; it gathers without 'reduce'";
  }
  if (flow.access == Access::write) {
    return "a WRITE flow has no operands to reduce; make it READ or RW";
  }
  if (flow.element_type == "void") {
    return "'reduce' needs the type of the entries: give the flow or its collections a 'type'";
  }
  if (flow.in_place) return "a reduction makes a tile of its own, so it cannot be 'in_place'";
  return nullptr;
}

void check_operands(const Flow& flow, Diagnostics& diagnostics) {
  for_each_endpoint(flow, [&](const Dependency& dependency, const Endpoint& source) {
    if (!dependency.is_input || source.kind != Endpoint::Kind::new_data) return;
    diagnostics.error(source.location,
                      "NEW is not initialised, so it cannot be an operand of a reduction");
  });
}

void check_reduction(const Flow& flow, const Program& program, Diagnostics& diagnostics) {
  const Property& reduce = *find_property(flow.properties, "reduce");
  if (const char* const fault = flow_fault(flow, program)) {
    return diagnostics.error(reduce.name.location, fault);
  }
  if (word_of(reduce.value).value_or("").find_first_not_of(" \t") == std::string::npos) {
    diagnostics.error(reduce.name.location,
                      "'reduce' needs a C++ callable, as in [reduce = \"std::plus<>()\"]");
  }
  read_switch(flow.properties, "ordered", diagnostics);
  check_operands(flow, diagnostics);
}

}  // namespace

bool is_ordered(const Flow& flow) {
  const Property* const ordered = find_property(flow.properties, "ordered");
  return ordered != nullptr && ordered->value.value != 0;
}

bool has_reduction(const Program& program) {
  return std::ranges::any_of(program.classes, [](const TaskClass& task_class) {
    return std::ranges::any_of(task_class.flows, reduces);
  });
}

void check_reductions(const Program& program, Diagnostics& diagnostics) {
  for (const TaskClass& task_class : program.classes) {
    for (const Flow& flow : task_class.flows) {
      if (reduces(flow)) {
        check_reduction(flow, program, diagnostics);
      } else if (const Property* const ordered = find_property(flow.properties, "ordered")) {
        diagnostics.error(ordered->name.location,
                          "'ordered' fixes the order of a reduction, so it needs 'reduce'");
      }
    }
  }
}

}  // namespace furl::compiler
