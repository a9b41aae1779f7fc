// The user's bodies as member functions, and the views through which they see their flows.
#include "analysis/costs.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

bool is_typed(const Flow& flow) { return flow.element_type != "void"; }

// On the right, const also suits entries that are pointers.
std::string entry_type(const Flow& flow) {
  return flow.element_type + (flow.access == Access::read && is_typed(flow) ? " const" : "");
}

// Elsewhere, the GPU's copy, the nested graph's views or the team's other members would be left
// with the old memory.
bool is_resizable(const TaskClass& owner, const Flow& flow, BodyType type) {
  return flow.access == Access::write && is_typed(flow) && type == BodyType::cpu &&
         parallelism_of(owner) != "spmd";
}

std::string view_type(const TaskClass& owner, const Flow& flow, BodyType type) {
  if (!is_typed(flow)) return "void*";
  return fmt::format("furl::{}<{}>", is_resizable(owner, flow, type) ? "NewTile" : "Tile",
                     entry_type(flow));
}

}  // namespace

std::string ClassWriter::body_function(BodyType type) {
  if (type == BodyType::cpu) return part("body");
  return part(type == BodyType::cuda ? "cuda_body" : "recursive_body");
}

// What a CUDA or RECURSIVE body gets besides its flows.
std::string ClassWriter::provided_name(BodyType type) {
  return names_.provided(type == BodyType::cuda ? "stream" : "nested");
}

std::string ClassWriter::provided_parameter(BodyType type) {
  return (type == BodyType::cuda ? "furl::CudaStream& " : "furl::Nested& ") + provided_name(type);
}

// What `action` writes for a CUDA body is compiled only where Furl has CUDA.
void ClassWriter::for_each_body(const std::function<void(const Body&)>& action) {
  for (const Body& body : class_.bodies) {
    if (!body.is_compiled) continue;
    out_.blank();
    if (body.type == BodyType::cuda) out_.line("#ifndef FURL_NO_CUDA");
    formulas_.begin(&class_);
    action(body);
    if (body.type == BodyType::cuda) out_.end_conditional();
  }
}

void ClassWriter::write_bodies() {
  for_each_body([&](const Body& body) {
    std::vector<std::string> parameters{key_parameters()};
    for (const Flow* const flow : data_flows()) {
      parameters.push_back(view_type(class_, *flow, body.type) + " " +
                           names_.user(flow->name.text));
    }
    if (body.type != BodyType::cpu) parameters.push_back(provided_parameter(body.type));
    out_.blame(body.location);
    out_.open("void {}({}) const", body_function(body.type), join(parameters));
    out_.stop_blaming();
    declare_locals();
    if (body.type == BodyType::cpu && parallelism_of(class_) != "none") {
      out_.line("[[maybe_unused]] furl::Team& {} = $rt::this_team();", names_.provided("team"));
    }
    out_.open_block();  // So that the body may declare any name.
    out_.user_code(body.code.text, body.code.location);
    out_.close();
    out_.close();
  });
}

// `source` gives the arguments of detail::view() for a flow.
void ClassWriter::write_body_call(BodyType type, const FlowText& source) {
  std::vector<std::string> arguments{key_names()};
  for (const Flow* const flow : data_flows()) {
    arguments.push_back(
        is_resizable(class_, *flow, type)
            ? fmt::format("{}({})", view_type(class_, *flow, type), names_.user(flow->name.text))
            : out_.format("$rt::view<{}>({})", entry_type(*flow), source(*flow)));
  }
  if (type != BodyType::cpu) arguments.push_back(provided_name(type));
  out_.line("{}({});", body_function(type), join(arguments));
}

}  // namespace furl::compiler
