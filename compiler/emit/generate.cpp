#include "emit/generate.hpp"

#include <algorithm>
#include <sstream>

#include "analysis/costs.hpp"
#include "analysis/reductions.hpp"
#include "emit/c_writer.hpp"
#include "emit/class_writer.hpp"
#include "emit/graph_type.hpp"

namespace furl::compiler {
namespace {

// The prologue's unconditional #include lines, which the types of the globals may need.
std::vector<Code> includes_of(const Code& prologue) {
  std::vector<Code> includes;
  int conditions = 0;
  Location location = prologue.location;
  std::istringstream lines(prologue.text);
  for (std::string line; std::getline(lines, line); ++location.line) {
    std::istringstream words(line);
    char hash = 0;
    std::string directive;
    if (!(words >> hash >> directive) || hash != '#') continue;
    if (directive.starts_with("if")) ++conditions;
    if (directive.starts_with("endif")) --conditions;
    if (conditions != 0 || !directive.starts_with("include")) continue;
    // Without what follows, which may open a comment.
    const std::size_t end = line.find_first_of(">\"", line.find_first_of("<\"") + 1);
    if (end != std::string::npos) includes.push_back({line.substr(0, end + 1), location});
  }
  return includes;
}

// Not of the line ends, which differ between the systems on which a file is saved.
std::uint16_t fingerprint_of(const TaskClass& task_class) {
  std::string code;
  for (const Body& body : task_class.bodies) code += body.code.text;
  std::erase(code, '\r');
  return static_cast<std::uint16_t>(std::hash<std::string>{}(code));
}

class Generator {
 public:
  Generator(const Program& program, const Source& source, const OutputNames& output)
      : program_(program),
        source_(source),
        output_(output),
        names_(program, source.text),
        formulas_(program, names_, output.c_name),
        type_(program, names_),
        c_half_(program, source, output, names_, formulas_) {}

  // The user's names are known to be macros or not only once all the code has been written.
  std::vector<GeneratedFile> run() {
    if (program_.is_c) return run_for_c();
    CodeWriter declaration = writer();
    type_.write_declaration(declaration);
    const std::string header_text = header(declaration);
    CodeWriter definitions = writer();
    write_definitions(definitions);
    return {{output_.header, header_text}, {output_.source, implementation(definitions)}};
  }

 private:
  // The C comes last, since it has a function for each piece of C that the graph calls.
  std::vector<GeneratedFile> run_for_c() {
    CodeWriter definitions = writer();
    write_definitions(definitions);
    CodeWriter graph = start_file();
    graph.line("#include <furl_parsec/generated.hpp>");
    c_half_.declare_for_graph(graph);
    write_enclosed(graph, definitions);
    CodeWriter header = start_file();
    header.line("#include {}", string_literal(output_.c_header.filename().string()));
    return {{output_.header, header.text(output_.header)},
            {output_.source, graph.text(output_.source)},
            {output_.c_header, c_half_.header(start_file())},
            {output_.c_source, c_half_.source(start_file())}};
  }

  CodeWriter writer(int depth = 0) { return {names_, source_.path, depth}; }

  CodeWriter start_file() {
    CodeWriter out = writer();
    const std::string origin = std::filesystem::path(source_.path).filename().string();
    out.comment(fmt::format("{} from {}. Edit that file, not this one.", generated_mark, origin));
    return out;
  }

  void write_enclosed(CodeWriter& out, const CodeWriter& code) {
    for (const std::string& name : names_.possible_macros()) {
      out.line("#pragma push_macro(\"{0}\")\n#undef {0}", name);
    }
    if (!type_.name_space.empty()) out.line("namespace {} {{", type_.name_space);
    out.blank();
    out.append(code);
    out.blank();
    if (!type_.name_space.empty()) out.line("}}  // namespace {}", type_.name_space);
    for (const std::string& name : names_.possible_macros()) {
      out.line("#pragma pop_macro(\"{}\")", name);
    }
  }

  std::string header(const CodeWriter& declaration) {
    CodeWriter out = start_file();
    out.line("#pragma once");
    out.blank();
    out.line("#include <furl/detail/collections.hpp>");
    out.line("#include <furl/furl.hpp>");
    if (program_.prologue) {
      out.blank();
      out.line("#ifndef FURL_HAS_PROLOGUE");
      for (const Code& include : includes_of(*program_.prologue)) out.line("{}", include.text);
      out.line("#endif");
    }
    write_enclosed(out, declaration);
    return out.text(output_.header);
  }

  std::string implementation(const CodeWriter& definitions) {
    CodeWriter out = start_file();
    out.line("#include <furl/detail/generated.hpp>");
    if (has_reduction(program_)) out.line("#include <furl/detail/reductions.hpp>");
    out.blank();
    if (program_.prologue) {
      out.user_code(program_.prologue->text, program_.prologue->location);
      out.line("#define FURL_HAS_PROLOGUE");
    }
    out.line("#include \"{}\"", output_.header.filename().string());
    if (program_.prologue) out.line("#undef FURL_HAS_PROLOGUE");
    write_enclosed(out, definitions);
    if (program_.epilogue) out.user_code(program_.epilogue->text, program_.epilogue->location);
    return out.text(output_.source);
  }

  void write_definitions(CodeWriter& out) {
    out.line("#pragma GCC diagnostic push");
    out.line("#pragma GCC diagnostic ignored \"-Wunused-parameter\"");
    out.line("#pragma GCC diagnostic ignored \"-Wunused-but-set-parameter\"");
    out.line("#pragma GCC diagnostic ignored \"-Wshadow\"");
    out.line("namespace {{");
    out.line("namespace $generated {{");
    out.blank();
    out.line("namespace $rt = furl::detail;");
    write_constants(out);
    write_object(out);
    write_tables(out);
    if (has_cuda_body(program_)) {
      out.blank();
      out.line("#ifndef FURL_NO_CUDA");
      out.line("[[maybe_unused]] const bool $announced = $rt::announce_cuda_body();");
      out.line("#endif");
    }
    out.blank();
    out.line("}}  // namespace $generated");
    out.line("}}  // namespace");
    program_.is_c ? c_half_.write_graph_entry(out) : write_entry_points(out);
    out.line("#pragma GCC diagnostic pop");
  }

  void write_constants(CodeWriter& out) {
    int number = 0;
    for (const TaskClass& task_class : program_.classes) {
      const std::string& name = task_class.name.text;
      std::vector<std::string> constants;
      std::vector<std::string> infos;
      for (const Flow* const flow : flows_by_slot(task_class)) {
        constants.push_back(flow_constant(names_, task_class, *flow));
        infos.push_back(fmt::format(
            "{{{}, {}, {}, {}{}}}", string_literal(flow->name.text), flow->name.location.line,
            flow->access == Access::read_write || flow->access == Access::write, flow->in_place,
            reduces(*flow) ? ", true" : ""));
      }
      out.blank();
      out.line("enum : int {{ {} = {} }};", names_.part(name, "class"), number++);
      if (!constants.empty()) out.line("enum : int {{ {} }};", join(constants));
      out.line("constexpr std::array<$rt::FlowInfo, {}> {}{{{{{}}}}};", infos.size(),
               names_.part(name, "flows"), join(infos));
    }
  }

  // It comes before the classes, so that the C++ compiler's first complaint about a global's
  // member points into the .jdf.
  void write_sign(CodeWriter& out) {
    formulas_.begin(nullptr);
    std::vector<std::string> assumed;
    for (const Assumption& assumption : program_.assumptions) {
      assumed.push_back(formulas_.condition(assumption.condition));
    }
    out.blank();
    out.open("void $sign($rt::Signature& $signature) const");
    for (int i = 0; i < std::ssize(program_.globals); ++i) {
      const Global& global = program_.globals[i];
      if (global.dimensions == 0) continue;
      out.blame(global.name.location);
      out.line("$signature.collection({}, {});", string_literal(global.name.text),
               formulas_.collection(i));
    }
    for (const auto& [text, size] : formulas_.sizes()) {
      out.blame(size->location);
      // A pointer may be null where a guard keeps the formulas from following it.
      if (text.find("->") != std::string::npos) {
        out.line("static_assert(sizeof({}) > 0);", formulas_.value(*size));
      } else {
        out.line("$signature.size({}, {});", string_literal(text), formulas_.value(*size));
      }
    }
    out.stop_blaming();
    for (const std::string& name : formulas_.mentioned()) {
      if (formulas_.sizes().contains(name)) continue;
      out.line("$signature.size_if_integer({}, {});", string_literal(name), names_.user(name));
    }
    auto condition = assumed.begin();
    for (const Assumption& assumption : program_.assumptions) {
      out.line("$signature.assume({}, {}, {}, {});", *condition++, string_literal(assumption.text),
               string_literal(source_.path), assumption.condition.location.line);
    }
    out.close();
  }

  void write_object(CodeWriter& out) {
    CodeWriter classes = writer(1);
    for (const TaskClass& task_class : program_.classes) {
      ClassWriter(program_, source_, task_class, names_, formulas_, classes).write();
    }
    out.blank();
    type_.write_template_head(out);
    out.open("struct $formulas");
    program_.is_c ? c_half_.write_graph_fields(out) : type_.write_fields(out);
    write_sign(out);
    out.blank();
    out.line("static const char* $spelling() {{ return __PRETTY_FUNCTION__; }}");
    out.append(classes);
    formulas_.write_inline_code(out);
    out.close(";");
  }

  std::string entry(const std::string& function) {
    return writer().format("$rt::entry<&$formulas{}::{}>", type_.arguments, function);
  }

  void write_steps(CodeWriter& out, const TaskClass& task_class) {
    const std::string& name = task_class.name.text;
    const auto step = [&](const char* field, const char* function, bool exists = true) {
      out.line("    .{} = {},", field, exists ? entry(names_.part(name, function)) : "nullptr");
    };
    const auto body = [&](const char* field, BodyType type) {
      step(field, body_step(type), find_body(task_class, type) != nullptr);
    };
    out.blank();
    type_.write_template_head(out);
    out.line("constexpr $rt::Steps {}{{", names_.part(name, "steps"));
    step("acquire", "acquire");
    body("cpu_body", BodyType::cpu);
    const bool has_cuda = find_body(task_class, BodyType::cuda) != nullptr;
    if (has_cuda) out.line("#ifdef FURL_NO_CUDA\n    .cuda_body = nullptr,\n#else");
    body("cuda_body", BodyType::cuda);
    if (has_cuda) out.line("#endif");
    body("recursive_body", BodyType::recursive);
    step("release", "release");
    step("stores", "stores", has_write_backs(task_class));
    step("device", "device", device_formula(task_class) != nullptr);
    out.line("    .parallelism = $rt::Parallelism::{},", parallelism_of(task_class));
    out.line("}};");
  }

  void write_class_info(CodeWriter& out, const TaskClass& task_class) {
    const std::string& name = task_class.name.text;
    const auto data_flows = std::ranges::count_if(
        task_class.flows, [](const Flow& flow) { return flow.access != Access::control; });
    out.line("    {{{}, {}, {}, {}, {}, {},", string_literal(name), task_class.name.location.line,
             task_class.parameters.size(), names_.part(name, "flows"), data_flows,
             task_class.priority.has_value());
    const bool in_steps = has_steps(program_, task_class);
    std::vector<std::string> entries;
    for (const std::string function : {"count", "start", "run", "receive", "inspect"}) {
      const bool is_null = in_steps && function == "run";
      entries.push_back(is_null ? "nullptr" : entry(names_.part(name, function)));
    }
    const auto entry_if = [&](bool exists, const char* function) {
      return exists ? entry(names_.part(name, function)) : "nullptr";
    };
    entries.push_back(in_steps ? "&" + names_.part(name, "steps") + type_.arguments : "nullptr");
    entries.push_back(entry_if(cost_formulas(task_class, program_).any(), "costs"));
    entries.push_back(entry_if(task_class.priority || task_class.affine_time, "order"));
    out.line("     {},", join(entries, ",\n     "));
    out.line("     {}, {:#x}, {}}},", string_literal(kernel_of(task_class)),
             fingerprint_of(task_class), only_forwards(task_class));
  }

  void write_tables(CodeWriter& out) {
    for (const TaskClass& task_class : program_.classes) {
      if (has_steps(program_, task_class)) write_steps(out, task_class);
    }
    out.blank();
    type_.write_template_head(out);
    out.line("constexpr std::array<$rt::ClassInfo, {}> $classes{{{{", program_.classes.size());
    for (const TaskClass& task_class : program_.classes) write_class_info(out, task_class);
    out.line("}}}};");
    out.blank();
    type_.write_template_head(out);
    out.line(
        "constexpr $rt::GraphInfo $info{{{0}, {1}, $classes{2}, {3},\n"
        "    &$formulas{2}::$spelling, {4}}};",
        string_literal(type_.name), string_literal(source_.path), type_.arguments,
        entry(names_.own("sign")), program_.ending != Ending::counted);
  }

  void write_entry_points(CodeWriter& out) {
    type_.write_constructors(out, formulas_);
    std::vector<std::string> fields;
    for (const Global& global : program_.globals) {
      fields.push_back(out.format("$graph.{}", names_.user(global.name.text)));
    }
    out.blank();
    type_.write_template_head(out);
    out.open("{}", type_.instantiate_function(type_.arguments));
    out.line(
        "return {{&$generated::$info{0}, furl::detail::own(new $generated::$formulas{0}{{{1}}})}};",
        type_.arguments, join(fields));
    out.close();
    for (const std::string& arguments : program_.instantiations) {
      out.blank();
      out.line("template struct {}<{}>;", type_.name, arguments);
      out.line("template {};", type_.instantiate_function("<" + arguments + ">"));
    }
  }

  const Program& program_;
  const Source& source_;
  const OutputNames& output_;
  Names names_;
  FormulaPrinter formulas_;
  GraphType type_;
  CWriter c_half_;
};

}  // namespace

std::vector<GeneratedFile> generate(const Program& program, const Source& source,
                                    const OutputNames& output) {
  return Generator(program, source, output).run();
}

}  // namespace furl::compiler
