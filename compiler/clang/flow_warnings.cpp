#include "clang/flow_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/cpp_type.hpp"
#include "analysis/declarations.hpp"
#include "analysis/tree.hpp"
#include "clang/cpp_tokens.hpp"

namespace furl::compiler {
namespace {

using Names = std::set<std::string>;

bool disables_warnings(const Properties& properties) {
  const Property* const warning = find_property(properties, "warning");
  return warning != nullptr && word_of(warning->value) == "disable";
}

/// The names in all the bodies of a class, whether or not they are compiled.
Names names_in_bodies(const TaskClass& task_class) {
  Names names;
  for (const Body& body : task_class.bodies) {
    for (const std::string_view token : cpp_tokens(body.code.text)) {
      if (is_identifier(token)) names.emplace(token);
    }
  }
  return names;
}

/// Adds the names in each macro of the prologue that is among `names`, under whichever #if.
void add_macros(const Code& prologue, Names& names) {
  std::map<std::string_view, Words> macros;
  const std::string_view text = prologue.text;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = text.find('\n', start);
    while (end < text.size() && end > 0 && text[end - 1] == '\\') end = text.find('\n', end + 1);
    end = std::min(end, text.size());
    const Words line = cpp_tokens(text.substr(start, end - start));
    if (line.size() < 3 || line[0] != "#" || line[1] != "define") continue;
    Words& replacement = macros[line[2]];
    replacement.insert(replacement.end(), line.begin() + 3, line.end());
  }
  std::vector<std::string> pending(names.begin(), names.end());
  while (!pending.empty()) {
    const Words replacement = macros[pending.back()];
    macros.erase(pending.back());
    pending.pop_back();
    for (const std::string_view token : replacement) {
      if (names.emplace(token).second) pending.emplace_back(token);
    }
  }
}

/// Whether the task is sent the flow, and passes it on to nothing.
bool ends_here(const Flow& flow) {
  bool is_sent = false;
  for (const Dependency& dependency : flow.dependencies) {
    if (!dependency.is_input || disables_warnings(dependency.properties)) return false;
    is_sent |= has_endpoint(dependency, Endpoint::Kind::task);
  }
  return is_sent && flow.access != Access::control;
}

/// Whether an input names the flow. With `infer_outputs`, nothing else shows that it is passed on.
bool is_asked_for(const TaskClass& task_class, const Flow& flow, const Program& program) {
  bool is_named = false;
  for (const TaskClass& receiver : program.classes) {
    for (const Flow& received : receiver.flows) {
      for_each_endpoint(received, [&](const Dependency& dependency, const Endpoint& source) {
        is_named |= dependency.is_input && source.name.text == task_class.name.text &&
                    source.flow.text == flow.name.text;
      });
    }
  }
  return is_named;
}

std::vector<const Flow*> unused_flows(const TaskClass& task_class, const Names& names,
                                      const Program& program) {
  // A class that does nothing at all is a sketch or a benchmark. Through `this_task`, a body
  // written for PaRSEC reaches every flow.
  if (names.empty() || names.contains("this_task")) return {};
  std::vector<const Flow*> unused;
  for (const Flow& flow : task_class.flows) {
    const bool is_named =
        names.contains(cpp_name(flow.name.text)) || names.contains("_f_" + flow.name.text);
    if (!is_named && ends_here(flow) && !disables_warnings(flow.properties) &&
        !is_asked_for(task_class, flow, program)) {
      unused.push_back(&flow);
    }
  }
  return unused;
}

/// Moves the start of `location` past `text`.
Location after(Location location, std::string_view text) {
  for (const char c : text) {
    location.line += c == '\n' ? 1 : 0;
    location.column = c == '\n' ? 1 : location.column + 1;
  }
  return location;
}

void warn_of_write(const Findings::Write& write, const ClassBody& where, std::size_t offset,
                   Diagnostics& diagnostics) {
  const Code& code = where.body->code;
  if (write.begin < offset || write.end > offset + code.text.size()) return;
  Location location = after(code.location, code.text.substr(0, write.begin - offset));
  const Location end = after(code.location, code.text.substr(0, write.end - offset));
  location.end_line = end.line;
  location.end_column = end.column;
  for (const Flow& flow : where.task_class->flows) {
    if (cpp_name(flow.name.text) != write.flow || disables_warnings(flow.properties)) continue;
    diagnostics.warning(location,
                        fmt::format("this writes to the READ flow '{}', whose data other tasks may "
                                    "be reading; make the flow RW",
                                    flow.name.text));
    diagnostics.note(flow.name.location, "the flow is declared here");
  }
}

}  // namespace

std::vector<ClassBody> bodies_to_read(const Program& program) {
  std::vector<ClassBody> bodies;
  for (const TaskClass& task_class : program.classes) {
    const Names names = names_in_bodies(task_class);
    const bool may_write = !names.empty() && std::ranges::any_of(task_class.flows, is_untyped_read);
    if (!may_write && unused_flows(task_class, names, program).empty()) continue;
    for (const Body& body : task_class.bodies) bodies.push_back({&task_class, &body});
  }
  return bodies;
}

void warn_of_flows(const Program& program, const std::vector<ClassBody>& bodies, const Unit& unit,
                   const Findings& findings, Diagnostics& diagnostics) {
  for (const Findings::Write& write : findings.writes) {
    warn_of_write(write, bodies.at(write.body), unit.body_offsets.at(write.body), diagnostics);
  }
  for (const TaskClass& task_class : program.classes) {
    Names names = names_in_bodies(task_class);
    if (program.prologue) add_macros(*program.prologue, names);
    for (const auto& [body, mentioned] : findings.mentions) {
      if (bodies.at(body).task_class != &task_class) continue;
      names.insert(mentioned.begin(), mentioned.end());
    }
    for (const Flow* const flow : unused_flows(task_class, names, program)) {
      diagnostics.warning(
          flow->name.location,
          fmt::format("'{0}' is sent to '{1}', which neither uses it nor passes it on; if it only "
                      "orders the tasks, make it a CTL flow, or else write (void){2}; in a body",
                      flow->name.text, task_class.name.text, cpp_name(flow->name.text)));
    }
  }
}

}  // namespace furl::compiler
