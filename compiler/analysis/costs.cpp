#include "analysis/costs.hpp"

#include <fmt/core.h>

#include "analysis/declarations.hpp"
#include "analysis/expression.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

const Property* of_body(const TaskClass& task_class, BodyType type, std::string_view name) {
  const Body* const body = find_body(task_class, type);
  return body != nullptr ? find_property(body->properties, name) : nullptr;
}

const Expr* value_of(const Property* property) {
  return property != nullptr ? &property->value : nullptr;
}

void check_names(const Expr& formula, const TaskClass& task_class, const Program& program,
                 Diagnostics& diagnostics) {
  Words known = names_of(program.globals);
  for (const Definition& local : task_class.definitions) known.emplace_back(local.name.text);
  for (const Flow& flow : task_class.flows) {
    if (flow.access != Access::control) known.emplace_back(flow.name.text);
  }
  for_each_node(formula, [&](const Expr& part) {
    if (part.kind == Expr::Kind::range) diagnostics.error(part.location, "a cost has one value");
    if (part.kind != Expr::Kind::name || contains(known, part.text)) return;
    diagnostics.error(part.location, fmt::format("'{}' is no global, local or flow with data{}",
                                                 part.text, did_you_mean(part.text, known)));
  });
}

void check_parallelism(const Body& body, Diagnostics& diagnostics) {
  const Property* const parallel = find_property(body.properties, "parallel");
  const Property* const cores = find_property(body.properties, "cores");
  if (parallel == nullptr) {
    if (cores != nullptr) diagnostics.error(cores->name.location, "'cores' needs 'parallel'");
  } else if (body.type != BodyType::cpu) {
    diagnostics.error(parallel->name.location, "only a CPU body can be parallel");
  } else if (!contains({"fork_join", "spmd"}, word_of(parallel->value).value_or(""))) {
    diagnostics.error(parallel->value.location, "'parallel' must be fork_join or spmd");
  }
}

}  // namespace

CostFormulas cost_formulas(const TaskClass& task_class, const Program& program) {
  if (program.is_c) return {};
  return {.flops = value_of(find_property(task_class.properties, "flops")),
          .core_seconds = value_of(of_body(task_class, BodyType::cpu, "seconds")),
          .gpu_seconds = value_of(of_body(task_class, BodyType::cuda, "seconds")),
          .cores = value_of(of_body(task_class, BodyType::cpu, "cores"))};
}

std::string kernel_of(const TaskClass& task_class) {
  const Property* const kernel = find_property(task_class.properties, "kernel");
  return (kernel != nullptr ? word_of(kernel->value) : std::nullopt).value_or(task_class.name.text);
}

std::string parallelism_of(const TaskClass& task_class) {
  const Property* const parallel = of_body(task_class, BodyType::cpu, "parallel");
  return parallel != nullptr ? parallel->value.text : "none";
}

void check_costs(const TaskClass& task_class, const Program& program, Diagnostics& diagnostics) {
  if (program.is_c) return;  // Such a file may have its own use for these names.
  const Property* const kernel = find_property(task_class.properties, "kernel");
  if (kernel != nullptr && !word_of(kernel->value)) {
    diagnostics.error(kernel->value.location, "'kernel' must be a name, as in 'kernel = gemm'");
  }
  for (const Body& body : task_class.bodies) check_parallelism(body, diagnostics);
  const auto [flops, core_seconds, gpu_seconds, cores] = cost_formulas(task_class, program);
  for (const Expr* const formula : {flops, core_seconds, gpu_seconds, cores}) {
    if (formula != nullptr) check_names(*formula, task_class, program, diagnostics);
  }
}

}  // namespace furl::compiler
