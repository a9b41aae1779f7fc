#include "loops/derive.hpp"

#include "analysis/check.hpp"
#include "infer/infer_outputs.hpp"
#include "loops/assumptions.hpp"
#include "loops/dependencies.hpp"
#include "loops/distinct_collections.hpp"
#include "loops/priority.hpp"
#include "loops/task_classes.hpp"
#include "loops/write_jdf.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler {
namespace {

// Well within what furlc allows a file, so that a slower machine can still compile this one.
constexpr double seconds_to_infer = 0.7;

bool can_infer(const std::string& text) {
  const IslDeadline deadline(seconds_to_infer);
  const Source source{"derived.jdf", text};
  Diagnostics diagnostics(source);
  Program program = parse(source, diagnostics);
  check(program, source, diagnostics);
  infer_outputs(program, diagnostics);
  return !diagnostics.has_errors();
}

std::string derive(const Nest& nest, Outputs outputs) {
  using namespace loops;
  NestModel model(nest);
  const std::vector<Statement> statements = statements_of(nest, model);
  Program program;
  program.graph_name = nest.name + "_graph";
  program.prologue = Code{nest.prologue, {}};
  for (const Nest::Parameter& parameter : nest.parameters) {
    program.globals.emplace_back().name.text = parameter.name;
    program.globals.back().type = parameter.type;
  }
  program.assumptions = assumptions_of(nest, statements, model);
  Dataflow dataflow = find_dataflow(statements, model);
  program.classes = task_classes(nest, dataflow, model);
  add_inputs(nest, dataflow, model, program.classes);
  require_distinct_collections(nest, statements, program);
  add_priorities(nest, dataflow, model, program);
  if (outputs == Outputs::inferred_if_possible && !dataflow.links.empty()) {
    if (std::string text = write_jdf(program, true); can_infer(text)) return text;
  }
  add_outputs(nest, dataflow, model, program.classes);
  return write_jdf(program, false);
}

}  // namespace

std::optional<std::string> derive_jdf(const Nest& nest, Diagnostics& diagnostics, Outputs outputs) {
  std::vector<Nest::Refusal> refusals = nest.refusals;
  try {
    if (refusals.empty()) return derive(nest, outputs);
  } catch (const Nest::Refusal& refusal) {
    refusals.push_back(refusal);
  }
  for (const Nest::Refusal& refusal : refusals) diagnostics.error(refusal.location, refusal.reason);
  return std::nullopt;
}

}  // namespace furl::compiler
