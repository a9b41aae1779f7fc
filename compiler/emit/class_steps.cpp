// Running a task in pieces, between which it may wait: the functions of detail::Steps.
#include <algorithm>

#include "analysis/c_text.hpp"
#include "analysis/costs.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {

bool has_steps(const Program& program, const TaskClass& task_class) {
  return has_cuda_body(program) || find_body(task_class, BodyType::recursive) != nullptr ||
         (!program.is_c && parallelism_of(task_class) != "none");
}

bool only_forwards(const TaskClass& task_class) {
  return std::ranges::all_of(task_class.bodies, [](const Body& body) {
    const bool is_empty =
        without_comments(body.code.text).find_first_not_of(" \t\r\n{};") == std::string::npos;
    return body.type == BodyType::cpu && is_empty;
  });
}

bool has_write_backs(const TaskClass& task_class) {
  return std::ranges::any_of(task_class.flows, [](const Flow& flow) {
    return has_endpoint(flow, false, Endpoint::Kind::collection);
  });
}

const char* body_step(BodyType type) {
  if (type == BodyType::cpu) return "on_cpu";
  return type == BodyType::cuda ? "on_gpu" : "split";
}

const Expr* device_formula(const TaskClass& task_class) {
  const Body* const body = find_body(task_class, BodyType::cuda);
  const Property* const device =
      body != nullptr ? find_property(body->properties, "device") : nullptr;
  return device != nullptr ? &device->value : nullptr;
}

void ClassWriter::write_steps() {
  write_acquire();
  for_each_body([&](const Body& body) { write_body_step(body.type); });
  write_release();
  if (has_write_backs(class_)) write_stores();
  if (const Expr* const formula = device_formula(class_)) write_device(*formula);
}

void ClassWriter::write_acquire() {
  open_function(out_.format("void {}($rt::Worker& $worker, $rt::Task& $task", part("acquire")),
                false);
  declare_task();
  declare_slots();
  write_acquisitions();
  out_.close();
}

void ClassWriter::write_body_step(BodyType type) {
  std::vector<std::string> parameters{out_.format("$rt::Task& $task")};
  if (type != BodyType::cpu) parameters.push_back(provided_parameter(type));
  if (type == BodyType::cuda) parameters.push_back(out_.format("const $rt::Copy* $copies"));
  out_.open("void {}({}) const", part(body_step(type)), join(parameters));
  read_key(out_.format("$task.key()"));
  declare_slots();
  write_body_call(type, [&](const Flow& flow) {
    const std::string datum = names_.user(flow.name.text) + ".get()";
    return type == BodyType::cuda
               ? out_.format("{}, $copies[{}]", datum, flow_constant(names_, class_, flow))
               : datum;
  });
  out_.close();
}

void ClassWriter::write_release() {
  open_function(out_.format("bool {}($rt::Worker& $worker, $rt::Task& $task", part("release")),
                false);
  read_key(out_.format("$task.key()"));
  if (program_.ending != Ending::counted) declare_locals();  // For the outputs' guards.
  declare_slots();
  write_completion([] {});
  out_.close();
}

void ClassWriter::write_stores() {
  open_function(out_.format("bool {}(const $rt::Task& $task, int $flow", part("stores")), false);
  declare_task();
  for (const Flow* const flow : flows_) {
    if (!has_endpoint(*flow, false, Endpoint::Kind::collection)) continue;
    out_.open("if ($flow == {})", flow_constant(names_, class_, *flow));
    for (const Dependency& output : flow->dependencies) {
      if (output.is_input) continue;
      for_each_branch(output, Endpoint::Kind::collection, [&](const Endpoint& target) {
        open_indices(target.indices);
        out_.line("return true;");
      });
    }
    out_.close();
  }
  out_.line("return false;");
  out_.close();
}

void ClassWriter::write_device(const Expr& formula) {
  open_function(out_.format("furl::Index {}(const $rt::Task& $task", part("device")), false);
  declare_task();
  out_.line("return {};", formulas_.value(formula));
  out_.close();
}

}  // namespace furl::compiler
