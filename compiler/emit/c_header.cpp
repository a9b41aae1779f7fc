// How the C half is reached: by programs through F.h, and by the C++ half.
#include <algorithm>

#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/interface.hpp"
#include "emit/c_writer.hpp"

namespace furl::compiler {

std::string c_identifier(std::string name) {
  std::ranges::replace_if(name, std::not_fn(is_identifier_character), '_');
  return name;
}

std::string c_body_name(const std::string& c_name, const TaskClass& task_class) {
  return fmt::format("furl_{}_run_{}", c_name, c_identifier(task_class.name.text));
}

// The name tells whoever links only the C half what is missing.
std::string c_entry_name(const std::string& c_name) { return "furl_graph_in_" + c_name + "_cpp"; }

// A name cannot simply follow the type of a pointer to a function.
std::string CWriter::type_of(const Global& global) {
  return global.type.ends_with(')') ? fmt::format("__typeof__({})", global.type) : global.type;
}

std::string CWriter::constructor_head(bool names_arguments) const {
  std::vector<std::string> parameters;
  for (const Global& global : program_.globals) {
    if (global.hidden) continue;
    const std::string name = c_identifier(global.name.text);
    parameters.push_back(type_of(global) +
                         (names_arguments ? " _g_" + name : " /* " + name + " */"));
  }
  return fmt::format("parsec_{0}_taskpool_t* parsec_{0}_new({1})", name_,
                     parameters.empty() ? "void" : join(parameters));
}

int CWriter::slot_count() const {
  const Property* const extra = find_property(program_.options, "PARSEC_ARENA_STRUT");
  const std::int64_t more = extra != nullptr ? std::max<std::int64_t>(extra->value.value, 0) : 0;
  return static_cast<int>(std::ssize(slot_names(program_)) + more);
}

std::string CWriter::head_of(const CFunction& function, bool names_arguments) {
  std::string parameters = "struct parsec_taskpool_s* furl_taskpool";
  for (const std::string& local : function.locals) {
    parameters += names_arguments ? ", const int " + c_identifier(local) : ", int";
  }
  return fmt::format("{}({})", function.name, parameters);
}

void CWriter::declare_for_graph(CodeWriter& out) const {
  out.blank();
  out.line("extern \"C\" {{");
  for (const CFunction& function : formulas_.c_functions()) {
    out.line("{}int64_t {};", function.reads_a_global ? "[[gnu::pure]] " : "",
             head_of(function, false));
  }
  for (const TaskClass& task_class : program_.classes) {
    out.line("int {}(furl_parsec_call*);", c_body_name(name_, task_class));
  }
  out.line("}}");
}

void CWriter::write_graph_fields(CodeWriter& out) {
  out.line("furl::compat::Run& $run;");
  out.line("parsec_taskpool_s* $taskpool;");
  for (const Global& global : program_.globals) {
    if (global.dimensions == 0) continue;
    out.line("furl::compat::Collection {};", names_.user(global.name.text));
  }
  out.blank();
  out.line("// The C half's bodies, by class.");
  std::vector<std::string> bodies;
  for (const TaskClass& task_class : program_.classes) {
    bodies.push_back(c_body_name(name_, task_class));
  }
  out.line("static constexpr std::array $bodies{{{}}};", join(bodies));
}

void CWriter::write_graph_entry(CodeWriter& out) {
  std::vector<std::string> fields{names_.own("run"), names_.own("taskpool")};
  for (const Global& global : program_.globals) {
    if (global.dimensions == 0) continue;
    fields.push_back(
        out.format("{{$run, {}, reinterpret_cast<parsec_data_collection_s*>({})}}",
                   string_literal(global.name.text),
                   formulas_.call_c_for_global(global.name.text, global.name.location)));
  }
  out.blank();
  out.open("extern \"C\" void {}(void* $state, void* $graph)", c_entry_name(name_));
  out.line("auto& $run = *static_cast<furl::compat::Run*>($state);");
  out.line("parsec_taskpool_s* const $taskpool = furl::compat::taskpool_of($run);");
  out.line("auto* const $object = new $generated::$formulas{{{}}};", join(fields));
  out.line(
      "*static_cast<furl::detail::Graph*>($graph) = {{&$generated::$info, "
      "furl::detail::own($object)}};");
  out.close();
}

std::string CWriter::header(CodeWriter out) {
  out.line("#pragma once");
  out.blank();
  out.line("#include <parsec.h>");
  out.blank();
  int number = 0;
  for (const std::string& slot : slot_names(program_)) {
    out.line("#define PARSEC_{}_{}_ADT_IDX {}", name_, slot, number++);
    out.line(
        "#define PARSEC_{0}_{1}_ADT (&__parsec_tp->super.arenas_datatypes[PARSEC_{0}_{1}_ADT_IDX])",
        name_, slot);
  }
  out.line("#define PARSEC_{}_ADT_IDX_MAX {}", name_, slot_count());
  for (const Global& global : program_.globals) {
    const Property* const size = find_property(global.properties, "size");
    if (size == nullptr) continue;
    out.line("#define {}_{}_SIZE {}", name_, c_identifier(global.name.text),
             word_of(size->value).value_or("(" + text_at(source_, size->value.location) + ")"));
  }
  out.blank();
  out.line("BEGIN_C_DECLS");
  out.blank();
  out.open("typedef struct parsec_{}_taskpool_s", name_);
  out.line("parsec_taskpool_t super;");
  for (const Global& global : program_.globals) {
    out.blame(global.name.location);
    out.line("{} _g_{};", type_of(global), c_identifier(global.name.text));
  }
  out.stop_blaming();
  out.line("parsec_arena_datatype_t arenas_datatypes[PARSEC_{}_ADT_IDX_MAX];", name_);
  out.line("uint32_t arenas_datatypes_size;");
  out.close(fmt::format(" parsec_{}_taskpool_t;", name_));
  out.blank();
  out.line("PARSEC_OBJ_CLASS_DECLARATION(parsec_{}_taskpool_t);", name_);
  out.line("{};", constructor_head(false));
  out.blank();
  out.line("END_C_DECLS");
  return out.text(output_.c_header);
}

}  // namespace furl::compiler
