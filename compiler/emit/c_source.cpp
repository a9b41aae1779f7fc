// The C half's source: the prologue and the epilogue, the formulas' C, and parsec_F_new().
#include <algorithm>
#include <array>

#include "analysis/c_text.hpp"
#include "analysis/declarations.hpp"
#include "analysis/interface.hpp"
#include "emit/c_writer.hpp"

namespace furl::compiler {
namespace {

// The functions that are ignored and could only be written with PaRSEC's insides.
std::vector<std::string> internal_hooks(const Program& program) {
  std::vector<std::string> hooks;
  for (const TaskClass& task_class : program.classes) {
    for (const Property& property : task_class.properties) {
      const bool is_internal = contains(hooks_with_internals(), property.name.text);
      if (is_internal && word_of(property.value)) hooks.push_back(property.value.text);
    }
  }
  return hooks;
}

std::string field(const std::string& global_and_members) {
  return "__parsec_tp->super._g_" + global_and_members;
}

}  // namespace

void CWriter::write_user_section(CodeWriter& out, const Code& code) const {
  std::string text = code.text;
  for (const std::string& hook : internal_hooks(program_)) {
    text = with_body_replaced(text, hook, "parsec_fatal(\"Furl ignores " + hook + "\");");
  }
  out.user_code(text, code.location);
}

// Globals are macros, as in PaRSEC, so that code can assign to them. One whose name the code also
// uses for a member is a constant instead.
void CWriter::write_in_scope(CodeWriter& out, const std::string& text,
                             const std::vector<std::string>& locals,
                             const std::function<void()>& action) {
  const std::string code = only_code(text);
  std::vector<std::string> names;
  for (const Global& global : program_.globals) {
    if (std::ranges::count(locals, global.name.text) > 0) continue;
    const std::string& name = names.emplace_back(c_identifier(global.name.text));
    out.line("#pragma push_macro(\"{0}\")\n#undef {0}", name);
    if (is_used_as_member(code, name)) {
      out.line("__attribute__((unused)) const __typeof__({1}) {0} = {1};", name, field(name));
    }
  }
  for (const std::string& name : names) {
    if (!is_used_as_member(code, name)) out.line("#define {} ({})", name, field(name));
  }
  out.open_block();  // So that the code may declare any other name.
  action();
  out.close();
  for (const std::string& name : names) out.line("#pragma pop_macro(\"{}\")", name);
}

void CWriter::open_function(CodeWriter& out, const std::string& head, const std::string& taskpool) {
  out.blank();
  out.open("{}", head);
  out.line(
      "__attribute__((unused)) __parsec_{0}_internal_taskpool_t* const __parsec_tp = "
      "(__parsec_{0}_internal_taskpool_t*){1};",
      name_, taskpool);
}

void CWriter::write_value_function(CodeWriter& out, const CFunction& function) {
  open_function(out, fmt::format("static {} {}", function.type, head_of(function, true)),
                "furl_taskpool");
  for (const std::string& local : function.locals) out.line("(void){};", c_identifier(local));
  write_in_scope(out, function.code.text, function.locals, [&] {
    const std::string& text = function.code.text;
    out.user_code(function.is_expression ? "return " + text + ";" : text, function.code.location);
  });
  out.close();
}

void CWriter::write_formula(CodeWriter& out, const CFunction& function) {
  if (function.reads_a_global) {
    open_function(out, "int64_t " + head_of(function, true), "furl_taskpool");
    const std::string value = field(function.code.text);
    out.user_code(fmt::format("static_assert(__builtin_classify_type((__typeof__(1 ? {0} : 0))0) "
                              "!= __builtin_classify_type(0.0), "
                              "\"formulas take integers; use inline C\"); return (int64_t){0};",
                              value),
                  {function.code.location.line});
    return out.close();
  }
  CFunction typed = function;
  typed.name += "_value";
  write_value_function(out, typed);
  std::vector<std::string> arguments{"furl_taskpool"};
  for (const std::string& local : function.locals) arguments.push_back(c_identifier(local));
  out.line("int64_t {} {{ return (int64_t){}({}); }}", head_of(function, true), typed.name,
           join(arguments));
}

// An expression for parsec_F_new(). The functions that it calls go to `out`.
std::string CWriter::initial_value(CodeWriter& out, const Expr& expr, const std::string& type) {
  using Kind = Expr::Kind;
  if (expr.kind == Kind::integer) return fmt::format("({})", expr.value);
  if (expr.kind == Kind::name) return field(c_identifier(expr.text) + expr.members);
  if (expr.kind == Kind::string || expr.kind == Kind::code) {
    const std::string name = fmt::format("furl_default_{}", defaults_++);
    write_value_function(out,
                         {name, type, {expr.text, expr.location}, {}, expr.kind == Kind::string});
    return name + "(furl_taskpool)";
  }
  std::vector<std::string> parts;
  for (const Expr& operand : expr.operands) parts.push_back(initial_value(out, operand, type));
  if (expr.kind == Kind::binary)
    return fmt::format("({} {} {})", parts[0], symbol(expr.op), parts[1]);
  if (expr.kind == Kind::choice) return fmt::format("({} ? {} : {})", parts[0], parts[1], parts[2]);
  return fmt::format("({}{})", expr.kind == Kind::negate ? "-" : "!", parts[0]);
}

void CWriter::write_graph(CodeWriter& out) {
  constexpr std::array endings{"COUNTED", "DYNAMIC", "ADJUSTED", "SET", "TRIGGERED"};
  std::vector<std::string> slots = slot_names(program_);
  slots.resize(slot_count(), "EXTRA");
  std::ranges::transform(slots, slots.begin(), string_literal);
  out.blank();
  out.line("void {}(void*, void*);", c_entry_name(name_));
  out.line("static const char* const furl_slot_names[] = {{{}}};", join(slots));
  out.open("static const struct furl_parsec_graph furl_graph =");
  out.line("\"{0}\", FURL_PARSEC_{1}, PARSEC_{0}_ADT_IDX_MAX, furl_slot_names,", name_,
           endings.at(static_cast<std::size_t>(program_.ending)));
  out.line("offsetof(parsec_{}_taskpool_t, arenas_datatypes), {}", name_, c_entry_name(name_));
  out.close(";");
  const Property* const by_user = find_property(program_.options, "no_taskpool_instance");
  if (by_user != nullptr && by_user->value.value != 0) return;
  out.line("PARSEC_OBJ_CLASS_INSTANCE(parsec_{}_taskpool_t, parsec_taskpool_t, NULL, NULL);",
           name_);
}

void CWriter::write_constructor(CodeWriter& out) {
  std::vector<std::string> assignments;
  for (const Global& global : program_.globals) {
    const std::string name = c_identifier(global.name.text);
    if (global.hidden && !global.initial) continue;
    const std::string value =
        global.initial ? initial_value(out, *global.initial, type_of(global)) : "_g_" + name;
    const std::string unused = global.initial && !global.hidden ? " (void)_g_" + name + ";" : "";
    assignments.push_back(fmt::format("{} = {};{}", field(name), value, unused));
  }
  open_function(
      out, constructor_head(true),
      fmt::format("furl_parsec_taskpool_new(&parsec_{}_taskpool_t_class, &furl_graph)", name_));
  out.line(
      "__attribute__((unused)) parsec_taskpool_t* const furl_taskpool = "
      "&__parsec_tp->super.super;");
  for (const std::string& assignment : assignments) out.line("{}", assignment);
  out.line("__parsec_tp->super.arenas_datatypes_size = PARSEC_{}_ADT_IDX_MAX;", name_);
  out.open("for (int furl_slot = 0; furl_slot < PARSEC_{}_ADT_IDX_MAX; ++furl_slot)", name_);
  out.line(
      "PARSEC_OBJ_CONSTRUCT(&__parsec_tp->super.arenas_datatypes[furl_slot], "
      "parsec_arena_datatype_t);");
  out.close();
  out.line("return &__parsec_tp->super;");
  out.close();
}

std::string CWriter::source(CodeWriter out) {
  out.line("#ifndef _GNU_SOURCE\n#define _GNU_SOURCE 1\n#endif");
  out.line("#include <dlfcn.h>\n#include <furl_parsec/generated.h>\n#include <parsec.h>");
  out.blank();
  out.line("// Nothing calls an ignored hook.");
  out.line("#pragma GCC diagnostic ignored \"-Wunused-function\"");
  out.line("#pragma GCC diagnostic ignored \"-Wunused-parameter\"");
  out.line("typedef struct __parsec_{0}_internal_taskpool_s __parsec_{0}_internal_taskpool_t;",
           name_);
  for (const TaskClass& task_class : program_.classes) {
    out.line("typedef struct {0}_task_s {0}_task_t;", prefix(task_class));
  }
  if (program_.prologue) write_user_section(out, *program_.prologue);
  out.line("#include {}", string_literal(output_.c_header.filename().string()));
  out.blank();
  out.line("struct __parsec_{0}_internal_taskpool_s {{ parsec_{0}_taskpool_t super; }};", name_);
  for (const Global& global : program_.globals) {
    if (global.dimensions == 0) continue;
    const std::string name = c_identifier(global.name.text);
    for (const char* const question : {"rank_of", "data_of"}) {
      out.line("#ifndef {0}_{1}\n#define {0}_{1}(...) {2}->{0}({2}, __VA_ARGS__)\n#endif", question,
               name, "((parsec_data_collection_t*)" + field(name) + ")");
    }
  }
  out.line("BEGIN_C_DECLS");
  out.line("// A body that returns no code would give a random one.");
  out.line("#pragma GCC diagnostic push\n#pragma GCC diagnostic error \"-Wreturn-type\"");
  for (const CFunction& function : formulas_.c_functions()) write_formula(out, function);
  for (const TaskClass& task_class : program_.classes) write_task_type(out, task_class);
  for (const TaskClass& task_class : program_.classes) write_body(out, task_class);
  write_graph(out);
  write_constructor(out);
  out.line("#pragma GCC diagnostic pop");
  out.line("END_C_DECLS");
  if (program_.epilogue) write_user_section(out, *program_.epilogue);
  return out.text(output_.c_source);
}

}  // namespace furl::compiler
