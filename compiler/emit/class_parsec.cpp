// How a task of a file for PaRSEC's interface gets, runs on and stores its data.
#include <algorithm>

#include "analysis/declarations.hpp"
#include "analysis/interface.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

using Kind = Endpoint::Kind;

bool has_shaped_arrival(const Flow& flow) {
  return flow.access != Access::control &&
         std::ranges::any_of(flow.dependencies, [](const Dependency& input) {
           return input.is_input && has_endpoint(input, Kind::task) && has_shapes(input);
         });
}

}  // namespace

std::string ClassWriter::slot_of(const Expr& type) {
  if (type.kind == Expr::Kind::code)
    return formulas_.call_c(type, "const parsec_arena_datatype_t*");
  const std::vector<std::string> names = slot_names(program_);
  return out_.format("furl::compat::slot($run, {} /* {} */)",
                     std::ranges::find(names, type.text) - names.begin(), type.text);
}

std::string ClassWriter::shape(const Dependency& dependency, const std::string& suffix) {
  const auto find = [&](const char* name) -> const Expr* {
    const Property* const property = find_property(dependency.properties, name + suffix);
    return property != nullptr ? &property->value : nullptr;
  };
  const auto [type, layout, count, displ] =
      std::array{find("type"), find("layout"), find("count"), find("displ")};
  if (type == nullptr && layout == nullptr && count == nullptr && displ == nullptr) return "{}";
  const std::vector<std::string> fields{
      "true", type != nullptr ? slot_of(*type) : "0",
      layout != nullptr ? formulas_.call_c(*layout, "parsec_datatype_t") : "0",
      count != nullptr ? formulas_.operand(*count) : "1",
      displ != nullptr ? formulas_.operand(*displ) : "0"};
  return "{" + join(fields) + "}";
}

std::string ClassWriter::shapes(const Dependency& dependency) {
  std::vector<std::string> parts;
  for (const char* const suffix : {"", "_remote", "_data"}) {
    if (has_shapes(dependency)) parts.push_back(shape(dependency, suffix));
  }
  return fmt::format("furl::compat::Shapes{{{}}}", join(parts));
}

// Those of the input by which `flow` arrives.
std::string ClassWriter::input_shapes() {
  if (std::ranges::none_of(class_.flows, has_shaped_arrival)) return "{}";
  return out_.format("{}($flow, {})", part("shapes"), key_names());
}

void ClassWriter::write_input_shapes() {
  if (std::ranges::none_of(class_.flows, has_shaped_arrival)) return;
  open_function(out_.format("furl::compat::Shapes {}(int $flow, ", part("shapes")), true);
  declare_locals();
  const std::string plain = "furl::compat::Shapes{}";
  const auto if_task = [&](const Dependency& input, const Endpoint& source) {
    return source.kind == Kind::task ? shapes(input) : plain;
  };
  for (const Flow& flow : class_.flows) {
    if (!has_shaped_arrival(flow)) continue;
    out_.line("if ($flow == {}) return {};", flow_constant(names_, class_, flow),
              choose_input(flow, if_task, plain));
  }
  out_.line("return {{}};");
  out_.close();
}

// For a WRITE flow with no input.
std::string ClassWriter::first_output_shapes(const Flow& flow) {
  std::string choice;
  for (const Dependency& output : flow.dependencies) {
    if (output.is_input) continue;
    if (!output.guard || output.otherwise || !output.indices.empty())
      return choice + shapes(output);
    choice += "(" + formulas_.condition(*output.guard) + ") ? ";
    choice += shapes(output) + " : ";
  }
  // If none applies, any will do, and the slot DEFAULT may be empty.
  return choice + shapes(flow.dependencies.empty() ? Dependency{} : flow.dependencies.back());
}

// A slot is already full if an edge has come to it, or if the task is running again.
void ClassWriter::write_parsec_execution() {
  const auto from = [&](const Dependency& input, const Endpoint& source) -> std::string {
    if (source.kind == Kind::new_data)
      return out_.format("furl::compat::fresh($run, {})", shapes(input));
    if (source.kind != Kind::collection) return out_.format("$rt::Handle()");
    return out_.format("furl::compat::read($run, {}.element({}), {})",
                       formulas_.collection(source.target), formulas_.arguments(source),
                       shapes(input));
  };
  for (const Flow* const flow : data_flows()) {
    const std::string none =
        flow->access == Access::write
            ? out_.format("furl::compat::fresh($run, {})", first_output_shapes(*flow))
            : out_.format("$rt::Handle($rt::refuse_missing_input({}))",
                          string_literal(flow->name.text));
    out_.line("if (!{0}) {0} = {1};", names_.user(flow->name.text),
              choose_input(*flow, from, none));
  }
  std::vector<std::string> locals;
  for (const Definition& definition : class_.definitions) {
    locals.push_back(fmt::format("int({})", names_.user(definition.name.text)));
  }
  out_.line("int $locals[] = {{{}}};", join(locals));
  out_.line("if (!furl::compat::execute($run, $worker, $task, $bodies[{}], $locals)) return false;",
            part("class"));
}

void ClassWriter::write_parsec_write_back(const Outputs& outputs, const Dependency& output,
                                          const Endpoint& target) {
  const std::string collection = formulas_.collection(target.target);
  const std::string indices = formulas_.arguments(target);
  if (writes_back_far(class_, *outputs.flow)) {
    out_.open("if (const int $owner = {}.rank_of({}); !$worker.is_mine($owner))", collection,
              indices);
    out_.line(
        "$worker.lands_here($owner, {}, furl::compat::pack_for_write_back($run, $worker, $data, "
        "{}));",
        outputs.number, shapes(output));
    out_.otherwise();
  }
  out_.line("furl::compat::write_back($run, $worker, {}.element({}), $data, {});", collection,
            indices, shapes(output));
}

}  // namespace furl::compiler
