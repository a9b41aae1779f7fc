// The slow, general way to ask a class about its tasks and edges, as the stall report does.
#include "emit/class_writer.hpp"

namespace furl::compiler {

void ClassWriter::write_inspected_edges(const Flow& flow, bool inputs) {
  const auto report = [&](const Dependency& dependency, const Endpoint& far,
                          const std::string& key) {
    const TaskClass& peer = program_.classes[far.target];
    return out_.format("$inspector.edge({{{}, {}, {}, {}}}, $rt::Key<{}>{{{}}})",
                       flow_constant(names_, class_, flow), dependency.location.line,
                       names_.part(peer.name.text, "class"),
                       flow_constant(names_, peer, peer.flows[far.target_flow]),
                       far.arguments.size(), key);
  };
  if (!has_endpoint(flow, inputs, Endpoint::Kind::task)) return;
  if (inputs && flow.access != Access::control) {
    const auto if_task = [&](const Dependency& input, const Endpoint& far) {
      return far.kind == Endpoint::Kind::task ? report(input, far, formulas_.arguments(far))
                                              : "void()";
    };
    return out_.line("{};", choose_input(flow, if_task, "void()"));
  }
  for (const Dependency& dependency : flow.dependencies) {
    if (dependency.is_input != inputs) continue;
    for_each_branch(dependency, Endpoint::Kind::task, [&](const Endpoint& far) {
      for_each_target(
          far, [&](const std::string& key) { out_.line("{};", report(dependency, far, key)); });
    });
  }
}

void ClassWriter::write_inspect() {
  open_function(
      out_.format("[[gnu::cold]] void {}($rt::Inspector& $inspector, const furl::Index* $key",
                  part("inspect")),
      false);
  const std::string report_task = out_.format("$inspector.task({0}({2}), $rt::Key<{1}>{{{2}}});",
                                              part("rank"), class_.parameters.size(), key_names());
  const auto open_question = [&](const char* question) {
    out_.open("if ($inspector.question == $rt::Inspector::Question::{})", question);
  };
  scoped([&] {
    open_question("tasks");
    scoped([&] {
      open_definitions();
      out_.line("{}", report_task);
    });
    out_.line("return;");
  });
  read_key(names_.own("key"));
  scoped([&] {
    open_question("exists");
    out_.line("if ({}({})) {}", part("exists"), key_names(), report_task);
    out_.line("return;");
  });
  declare_locals();
  open_question("inputs");
  for (const Flow* const flow : flows_) write_inspected_edges(*flow, true);
  out_.otherwise();
  for (const Flow* const flow : flows_) write_inspected_edges(*flow, false);
  out_.close();
  out_.close();
}

}  // namespace furl::compiler
