#include "infer/awaiting.hpp"

#include "analysis/tree.hpp"

namespace furl::compiler::infer {
namespace {

bool is_answered(const Program& program, const Awaiting& awaiting) {
  const Flow& sending =
      program.classes[awaiting.source->target].flows[awaiting.source->target_flow];
  bool found = false;
  for_each_endpoint(sending, [&](const Dependency& dependency, const Endpoint& target) {
    if (dependency.is_input || target.kind != Endpoint::Kind::task) return;
    found |= &program.classes[target.target].flows[target.target_flow] == awaiting.flow;
  });
  return found;
}

}  // namespace

std::vector<Awaiting> unanswered_inputs(const Program& program) {
  std::vector<Awaiting> inputs;
  for (const TaskClass& receiver : program.classes) {
    for (const Flow& flow : receiver.flows) {
      for_each_endpoint(flow, [&](const Dependency& dependency, const Endpoint& source) {
        if (!dependency.is_input || source.kind != Endpoint::Kind::task) return;
        const Awaiting awaiting{&receiver, &flow, &dependency, &source};
        if (!is_answered(program, awaiting)) inputs.push_back(awaiting);
      });
    }
  }
  return inputs;
}

Dependency blank_output(const Program& program, const Awaiting& awaiting) {
  const auto& [receiver, flow, input, source] = awaiting;
  Dependency output;
  output.is_inferred = true;
  output.location = input->location;
  Endpoint& target = output.endpoint;
  target.kind = Endpoint::Kind::task;
  target.location = source->location;
  target.flow = {flow->name.text, source->flow.location};
  target.name = {receiver->name.text, source->name.location};
  target.arguments.resize(receiver->parameters.size());
  target.target = static_cast<int>(receiver - program.classes.data());
  target.target_flow = static_cast<int>(flow - receiver->flows.data());
  return output;
}

}  // namespace furl::compiler::infer
