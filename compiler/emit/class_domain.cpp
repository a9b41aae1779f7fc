// Which tasks a class has, where they run and how urgent they are; and the class's scaffolding.
#include <algorithm>

#include "emit/class_writer.hpp"

namespace furl::compiler {

std::vector<const Flow*> flows_by_slot(const TaskClass& task_class) {
  std::vector<const Flow*> flows;
  for (const Flow& flow : task_class.flows) flows.push_back(&flow);
  std::ranges::stable_partition(flows, [](const Flow* f) { return f->access != Access::control; });
  return flows;
}

std::string flow_constant(Names& names, const TaskClass& task_class, const Flow& flow) {
  return names.part(task_class.name.text, "flow_" + flow.name.text);
}

bool has_endpoint(const Flow& flow, bool is_input, Endpoint::Kind kind) {
  return std::ranges::any_of(flow.dependencies, [&](const Dependency& dependency) {
    return dependency.is_input == is_input && has_endpoint(dependency, kind);
  });
}

ClassWriter::ClassWriter(const Program& program, const Source& source, const TaskClass& task_class,
                         Names& names, FormulaPrinter& formulas, CodeWriter& out)
    : program_(program),
      source_(source),
      class_(task_class),
      flows_(flows_by_slot(task_class)),
      names_(names),
      formulas_(formulas),
      out_(out) {}

void ClassWriter::write() {
  out_.blank();
  out_.comment(fmt::format("---- {}({}) ----", class_.name.text, key_names()));
  program_.is_c ? write_input_shapes() : write_bodies();
  write_exists();
  write_rank_and_priority();
  write_awaited();
  write_reductions();
  write_reach();
  for (const Flow* const flow : flows_) {
    group_outputs(*flow, Endpoint::Kind::collection);
    group_outputs(*flow, Endpoint::Kind::task);
  }
  for (const Outputs& outputs : outputs_) {
    outputs.kind == Endpoint::Kind::task ? write_outputs(outputs) : write_write_backs(outputs);
  }
  has_steps(program_, class_) ? write_steps() : write_run();
  write_receive();
  write_count();
  write_start();
  write_inspect();
  write_costs();
  write_order();
}

std::vector<const Flow*> ClassWriter::data_flows() const {
  std::vector<const Flow*> flows = flows_;
  std::erase_if(flows, [](const Flow* flow) { return flow->access == Access::control; });
  return flows;
}

std::string ClassWriter::key_names() {
  std::vector<std::string> parts;
  for (const Name& parameter : class_.parameters) parts.push_back(names_.user(parameter.text));
  return join(parts);
}

std::string ClassWriter::key_parameters() {
  std::vector<std::string> parts;
  for (const Name& parameter : class_.parameters) {
    parts.push_back("const furl::Index " + names_.user(parameter.text));
  }
  return join(parts);
}

// `head` ends where the key's parameters go.
void ClassWriter::open_function(const std::string& head, bool takes_key) {
  formulas_.begin(&class_);
  out_.blank();
  out_.open("{}{}) const", head, takes_key ? key_parameters() : "");
}

void ClassWriter::declare_derived(const Definition& definition) {
  const std::string value = formulas_.value(definition.values);
  out_.line("[[maybe_unused]] const furl::Index {} = {};",
            formulas_.declare_local(definition.name.text), value);
}

// Given the parameters.
void ClassWriter::declare_locals() {
  for (const Definition& definition : class_.definitions) {
    if (definition.parameter < 0) {
      declare_derived(definition);
    } else {
      formulas_.declare_local(definition.name.text);
    }
  }
}

void ClassWriter::read_key(const std::string& key) {
  for (std::size_t i = 0; i < class_.parameters.size(); ++i) {
    out_.line("[[maybe_unused]] const furl::Index {} = {}[{}];",
              names_.user(class_.parameters[i].text), key, i);
  }
}

void ClassWriter::open_loop(const std::string& variable, const std::string& bounds) {
  out_.open("for ([[maybe_unused]] const furl::Index {} : $rt::Range({}))", variable, bounds);
}

void ClassWriter::open_indices(const BracketIndices& indices) {
  for (const BracketIndex& index : indices) {
    const std::string bounds = formulas_.bounds(index.values);
    open_loop(formulas_.declare_index(index.name.text), bounds);
  }
}

// Loops over every task of the class, on all ranks.
void ClassWriter::open_definitions(const Action& after_each) {
  for (const Definition& definition : class_.definitions) {
    if (definition.indices.empty() && definition.values.kind != Expr::Kind::range) {
      declare_derived(definition);
    } else {
      const std::size_t outside = formulas_.scope_size();
      open_indices(definition.indices);
      const std::string bounds = formulas_.bounds(definition.values);
      formulas_.shrink_scope(outside);
      open_loop(formulas_.declare_local(definition.name.text), bounds);
    }
    if (after_each) after_each();
  }
}

// Closes the blocks that `action` opens, and forgets the variables that it declares.
void ClassWriter::scoped(const Action& action) {
  const int depth = out_.depth();
  const std::size_t scope_size = formulas_.scope_size();
  action();
  out_.close_to(depth);
  formulas_.shrink_scope(scope_size);
}

void ClassWriter::quote(const Location& location) { out_.comment(text_at(source_, location)); }

void ClassWriter::write_membership(const Definition& definition) {
  const std::string name = names_.user(definition.name.text);
  const Expr& values = definition.values;
  if (!definition.indices.empty()) {
    const std::string found = names_.variable("found");
    out_.line("bool {} = false;", found);
    scoped([&] {
      open_indices(definition.indices);
      out_.line("{} |= $rt::in_range({}, {});", found, name, formulas_.bounds(values));
    });
    out_.line("if (!{}) return false;", found);
  } else {
    out_.line("if (!$rt::in_range({}, {})) return false;", name, formulas_.bounds(values));
  }
  formulas_.declare_local(definition.name.text);
}

void ClassWriter::write_exists() {
  open_function("bool " + part("exists") + "(", true);
  for (const Definition& definition : class_.definitions) {
    definition.parameter < 0 ? declare_derived(definition) : write_membership(definition);
  }
  out_.line("return true;");
  out_.close();
}

// In a template, nvcc 13 garbles a co_yield unless its operand depends on the template's
// parameters, as the call of a member function does.
bool ClassWriter::has_priority_function() const {
  return class_.priority || !program_.template_head.empty();
}

void ClassWriter::write_rank_and_priority() {
  open_function("int " + part("rank") + "(", true);
  declare_locals();
  out_.blame(class_.affinity.location);
  out_.line("return {}.rank_of({});", formulas_.collection(class_.affinity.target),
            formulas_.arguments(class_.affinity));
  out_.stop_blaming();
  out_.close();
  if (!has_priority_function()) return;
  open_function("furl::Index " + part("priority") + "(", true);
  declare_locals();
  out_.line("return {};", class_.priority ? formulas_.value(*class_.priority) : "0");
  out_.close();
}

}  // namespace furl::compiler
