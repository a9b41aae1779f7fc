// The C half's bodies, and the `this_task` that they see.
#include "analysis/declarations.hpp"
#include "analysis/tree.hpp"
#include "emit/c_writer.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

std::vector<std::string> locals_of(const TaskClass& task_class) {
  std::vector<std::string> names;
  for (const Definition& local : task_class.definitions)
    names.push_back(c_identifier(local.name.text));
  return names;
}

std::vector<std::string> data_flows_of(const TaskClass& task_class) {
  std::vector<std::string> names;
  for (const Flow& flow : task_class.flows) {
    if (flow.access != Access::control) names.push_back(c_identifier(flow.name.text));
  }
  return names;
}

}  // namespace

std::string CWriter::prefix(const TaskClass& task_class) const {
  return fmt::format("__parsec_{}_{}", name_, c_identifier(task_class.name.text));
}

void CWriter::write_task_type(CodeWriter& out, const TaskClass& task_class) const {
  const std::string type = prefix(task_class);
  out.blank();
  out.open("typedef struct {}_assignment_s", type);
  for (const std::string& local : locals_of(task_class)) out.line("parsec_assignment_t {};", local);
  out.close(fmt::format(" {0}_assignment_t, {0}_parsec_assignment_t;", type));
  out.open("struct {}_task_s", type);
  out.line("parsec_taskpool_t* taskpool;");
  out.line("const parsec_task_class_t* task_class;");
  out.line("int32_t priority;");
  out.line("{}_assignment_t locals;", type);
  out.open("struct");
  for (const std::string& flow : data_flows_of(task_class))
    out.line("parsec_data_pair_t _f_{};", flow);
  out.line("char furl_end;");
  out.close(" data;");
  out.close(";");
  out.line("static const parsec_task_class_t {}_class = {{{}, {}, {}, {}}};", type,
           string_literal(task_class.name.text), &task_class - program_.classes.data(),
           task_class.parameters.size(), task_class.definitions.size());
}

void CWriter::write_task_function(CodeWriter& out, const TaskClass& task_class, const char* what,
                                  const Code& code) {
  const std::string type = prefix(task_class);
  open_function(
      out,
      fmt::format("static int {0}_{1}(parsec_execution_stream_t* es, {0}_task_t* this_task)", type,
                  what),
      "this_task->taskpool");
  out.open_block();  // A local may be called `es`.
  const std::vector<std::string> locals = locals_of(task_class);
  for (const std::string& local : locals) {
    out.line("__attribute__((unused)) const int {0} = this_task->locals.{0}.value;", local);
  }
  for (const std::string& flow : data_flows_of(task_class)) {
    out.line("parsec_data_copy_t* _f_{0} = this_task->data._f_{0}.data_in;", flow);
    out.line("__attribute__((unused)) void* {0} = PARSEC_DATA_COPY_GET_PTR(_f_{0});", flow);
  }
  const Body& body = *find_body(task_class, BodyType::cpu);
  if (find_property(body.properties, "dyld") != nullptr) {
    const Property* const named = find_property(body.properties, "dyldtype");
    out.line(
        "__attribute__((unused)) struct {{ __typeof__({0}) dyld_fn; }} parsec_body = "
        "{{({0}){1}_symbol}};",
        named != nullptr ? named->value.text : "void*", type);
  }
  write_in_scope(out, code.text, locals, [&] { out.user_code(code.text, code.location); });
  out.close();
  out.line("return PARSEC_HOOK_RETURN_DONE;");
  out.close();
}

void CWriter::write_symbol(CodeWriter& out, const TaskClass& task_class, const Body& body) const {
  const Property* const symbol = find_property(body.properties, "dyld");
  if (symbol == nullptr) return;
  out.blank();
  out.line("static void* {}_symbol;", prefix(task_class));
  out.open("__attribute__((constructor)) static void {}_find_symbol(void)", prefix(task_class));
  out.line("{}_symbol = dlsym(RTLD_DEFAULT, {});", prefix(task_class),
           string_literal(symbol->value.text));
  out.close();
}

void CWriter::write_call(CodeWriter& out, const TaskClass& task_class, const Body& body) const {
  const std::string type = prefix(task_class);
  const auto refuse_if = [&](const std::string& condition, const std::string& reason) {
    out.line("if ({}) return furl_call->refusal = {}, 0;", condition, string_literal(reason));
  };
  if (const Property* const symbol = find_property(body.properties, "dyld")) {
    refuse_if(type + "_symbol == NULL",
              "its only body needs the symbol " + symbol->value.text + ", which is missing");
  }
  if (find_property(body.properties, "evaluate") != nullptr) {
    out.line("const int furl_verdict = {}_evaluate(furl_call->es, &furl_task);", type);
    out.line("if (furl_verdict == PARSEC_HOOK_RETURN_AGAIN) return furl_verdict;");
    refuse_if("furl_verdict != PARSEC_HOOK_RETURN_DONE",
              "'evaluate' refuses its CPU body, and it has no other that Furl can run");
  }
  out.line("const int furl_code = {}_body(furl_call->es, &furl_task);", type);
  int place = 0;
  for (const Definition& definition : task_class.definitions) {
    const std::string local = c_identifier(definition.name.text);
    const std::string now = fmt::format("furl_task.locals.{}.value", local);
    const std::string before = fmt::format("furl_call->locals[{}]", place++);
    const bool may = may_change(program_, source_, task_class, definition);
    refuse_if(fmt::format("{} != {}{}", now, before, may ? " && furl_code != 0" : ""),
              "its body changes the local " + local + ", which Furl works out from the formulas");
    if (may) out.line("{} = {};", before, now);
  }
  place = 0;
  for (const std::string& flow : data_flows_of(task_class)) {
    refuse_if(fmt::format("furl_task.data._f_{}.data_out != furl_call->copies[{}]", flow, place++),
              "its body replaces the copy of its flow " + flow + ", which belongs to Furl");
  }
  out.line("return furl_code;");
}

void CWriter::write_body(CodeWriter& out, const TaskClass& task_class) {
  const Body& body = *find_body(task_class, BodyType::cpu);
  write_symbol(out, task_class, body);
  write_task_function(out, task_class, "body", body.code);
  if (const Property* const evaluate = find_property(body.properties, "evaluate")) {
    const Expr& value = evaluate->value;
    const std::string call = "return " + value.text + "((const parsec_task_t*)this_task);";
    write_task_function(out, task_class, "evaluate",
                        {value.kind == Expr::Kind::code ? value.text : call, value.location});
  }
  std::vector<std::string> locals;
  std::vector<std::string> copies;
  while (locals.size() < task_class.definitions.size()) {
    locals.push_back(fmt::format("{{furl_call->locals[{}]}}", locals.size()));
  }
  while (copies.size() < data_flows_of(task_class).size()) {
    copies.push_back(
        fmt::format("{{furl_call->copies[{0}], furl_call->copies[{0}]}}", copies.size()));
  }
  copies.emplace_back("0");
  out.blank();
  out.open("int {}(struct furl_parsec_call* furl_call)", c_body_name(name_, task_class));
  out.line("{0}_task_t furl_task = {{furl_call->taskpool, &{0}_class, furl_call->priority,",
           prefix(task_class));
  out.line("    {{{}}}, {{{}}}}};", join(locals), join(copies));
  write_call(out, task_class, body);
  out.close();
}

}  // namespace furl::compiler
