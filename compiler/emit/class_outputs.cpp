// Which outputs of a flow share a message. Usually all do, and its receiver evaluates their guards
// again. They cannot where their data has different shapes, nor in an open-ended graph, whose
// guards may read what only the sender's rank knows.
#include <algorithm>
#include <map>

#include "analysis/c_text.hpp"
#include "analysis/cpp_type.hpp"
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

// Without comments, and with a blank only where it keeps two words or two signs apart.
std::string normalised(const std::string& text) {
  std::string result;
  bool after_blank = false;
  for (const char c : without_comments(text)) {
    const bool is_blank = c == ' ' || c == '\t' || c == '\n';
    const bool would_join =
        !result.empty() &&
        (is_identifier_character(c) ? is_identifier_character(result.back()) : c == result.back());
    if (!is_blank && after_blank && would_join) result += ' ';
    if (!is_blank) result += c;
    after_blank = is_blank;
  }
  return result;
}

// Empty if the shape is not given.
std::string shape_key(const Dependency& output, const std::string& suffix, const Source& source) {
  std::string key;
  bool is_given = false;
  for (const auto& [name, usual] : {std::pair<std::string, std::string>{"type", "DEFAULT"},
                                    {"layout", ""},
                                    {"count", "1"},
                                    {"displ", "0"}}) {
    const Property* const property = find_property(output.properties, name + suffix);
    is_given |= property != nullptr;
    key += property != nullptr ? normalised(text_at(source, property->value.location)) : usual;
    key += '\n';
  }
  return is_given ? suffix + key : "";
}

// Equal for outputs whose messages are sure to be.
std::string message_key(const Dependency& output, bool is_to_task, const Source& source) {
  const std::string local = shape_key(output, "", source);
  if (!is_to_task) return local + shape_key(output, "_data", source);
  const std::string remote = shape_key(output, "_remote", source);
  return remote.empty() ? local : remote;
}

bool is_guarded_by_sender(const Dependency& output, const Program& program) {
  return program.ending != Ending::counted && output.guard && output.indices.empty();
}

// All of an output that a receiver may evaluate.
std::string received_text(const Dependency& output, const Program& program, const Source& source) {
  std::string text = shapes_as_written(output, source);
  if (!is_guarded_by_sender(output, program)) return text + text_at(source, output.location);
  for (const Endpoint* const target : endpoints_of(output)) {
    text += text_at(source, target->location) + "\n";
    for (const BracketIndex& index : target->indices)
      text += text_at(source, index.values.location) + "\n";
  }
  return text;
}

}  // namespace

// A task that waits for a far write-back resumes without what its body has changed.
bool may_change(const Program& program, const Source& source, const TaskClass& task_class,
                const Definition& local) {
  if (!program.is_c || program.ending == Ending::counted || local.parameter >= 0) return false;
  for (const Flow& flow : task_class.flows) {
    if (writes_back_far(task_class, flow)) return false;
    for (const Dependency& output : flow.dependencies) {
      if (output.is_input) continue;
      if (!places_of(received_text(output, program, source), local.name.text).empty()) return false;
    }
  }
  return true;
}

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
    if (is_guarded_by_sender(output, program_)) {
      for (const Endpoint* const branch : endpoints_of(output)) {
        if (branch->kind == kind) outputs_.at(add_group(branch)).dependencies = {&output};
      }
      continue;
    }
    const std::string key = program_.is_c ? message_key(output, sends, source_) : "";
    if (!by_shapes.contains(key)) by_shapes[key] = add_group(nullptr);
    outputs_[by_shapes[key]].dependencies.push_back(&output);
  }
}

void ClassWriter::write_output_call(const Outputs& outputs) {
  scoped([&] {
    if (outputs.branch != nullptr) {
      const Dependency& output = *outputs.dependencies[0];
      quote(output.location);
      out_.open_block();
      for (const Definition& local : class_.definitions) {
        if (!may_change(program_, source_, class_, local)) continue;
        out_.line("[[maybe_unused]] const furl::Index {} = $locals[{}];",
                  names_.user(local.name.text), &local - class_.definitions.data());
      }
      out_.open("if ({})", outputs.branch == &output.endpoint
                               ? formulas_.condition(*output.guard)
                               : formulas_.negated_condition(*output.guard));
    }
    out_.line("{}($worker, {}, {});", outputs.function, names_.user(outputs.flow->name.text),
              key_names());
  });
}

}  // namespace furl::compiler
