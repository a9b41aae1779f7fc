// Which outputs of a flow share a message. Usually all do, and its receiver evaluates their guards
// again. They cannot where their data has different shapes, nor in an open-ended graph, whose
// guards may read what only the sender's rank knows.
#include <algorithm>
#include <map>

#include "analysis/interface.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

std::string shapes_as_written(const Dependency& dependency, const Source& source) {
  std::string text;
  for (const Property& property : dependency.properties) {
    if (!is_of_shape(property.name.text)) continue;
    text += property.name.text + "=" + text_at(source, property.value.location) + "\n";
  }
  return text;
}

}  // namespace

void ClassWriter::group_outputs(const Flow& flow, Endpoint::Kind kind) {
  const bool sends = kind == Endpoint::Kind::task;
  const std::string name = (sends ? "send_" : "store_") + flow.name.text;
  const std::size_t first = outputs_.size();
  const auto add_group = [&](const Endpoint* branch) {
    const std::size_t place = outputs_.size();
    std::string number = flow_constant(names_, class_, flow);
    if (!sends) number = fmt::format("{} + {}", flows_.size(), number);
    if (place > first) number = std::to_string(2 * flows_.size() + place);
    const std::string suffix = place > first ? fmt::format(".{}", place - first + 1) : "";
    outputs_.push_back({&flow, kind, part(name + suffix), number, {}, branch});
    return place;
  };
  std::map<std::string, std::size_t> by_shapes;
  for (const Dependency& output : flow.dependencies) {
    if (output.is_input || !has_endpoint(output, kind)) continue;
    if (program_.ending != Ending::counted && output.guard && output.indices.empty()) {
      for (const Endpoint* const branch : endpoints_of(output)) {
        if (branch->kind == kind) outputs_.at(add_group(branch)).dependencies = {&output};
      }
      continue;
    }
    const std::string key = program_.is_c ? shapes_as_written(output, source_) : "";
    if (!by_shapes.contains(key)) by_shapes[key] = add_group(nullptr);
    outputs_[by_shapes[key]].dependencies.push_back(&output);
  }
}

void ClassWriter::write_branch_guard(const Outputs& outputs) {
  const Dependency& output = *outputs.dependencies[0];
  quote(output.location);
  out_.line("if (!$worker.is_receiving() && ({})) return;",
            outputs.branch == &output.endpoint ? formulas_.negated_condition(*output.guard)
                                               : formulas_.condition(*output.guard));
}

}  // namespace furl::compiler
