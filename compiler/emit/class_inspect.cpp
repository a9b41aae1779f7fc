// The slow, general way to ask a class about its tasks and edges, as the stall report,
// FURL_CHECK, the policies and the simulator do.
#include <algorithm>

#include "analysis/interface.hpp"
#include "analysis/reductions.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

using Kind = Endpoint::Kind;

// Only the running program knows whether PaRSEC's datatypes give a flow a copy of its own, so such
// a flow is taken to race with nothing.
std::string checked_region(const Program& program, const Flow& flow) {
  bool is_converted = std::ranges::any_of(flow.dependencies, [](const Dependency& input) {
    return input.is_input && may_convert(input);
  });
  for (const TaskClass& sender : program.classes) {
    for (const Flow& sent : sender.flows) {
      for_each_endpoint(sent, [&](const Dependency& output, const Endpoint& far) {
        if (output.is_input || far.kind != Kind::task || !may_convert(output)) return;
        is_converted = is_converted || &program.classes[far.target].flows[far.target_flow] == &flow;
      });
    }
  }
  return is_converted ? "disjoint" : region_of(flow);
}

}  // namespace

void ClassWriter::write_inspected_edges(const Flow& flow, bool inputs) {
  const std::string slot = flow_constant(names_, class_, flow);
  const auto edge = [&](const Dependency& dependency, const Endpoint& far, const std::string& key) {
    const TaskClass& peer = program_.classes[far.target];
    return out_.format("$inspector.edge({{{}, {}, {}, {}}}, $rt::Key<{}>{{{}}})", slot,
                       dependency.location.line, names_.part(peer.name.text, "class"),
                       flow_constant(names_, peer, peer.flows[far.target_flow]),
                       far.arguments.size(), key);
  };
  const auto made = [&](const Dependency* input) {
    if (program_.is_c) return out_.format("$inspector.made({}, true, {{}})", slot);
    return out_.format("$inspector.made({}, true, $inspector.wants_sizes ? {} : $rt::Extent())",
                       slot, new_extent(flow, input));
  };
  const auto single = [&](const Dependency& dependency, const Endpoint& far) {
    if (far.kind == Kind::task) return edge(dependency, far, formulas_.arguments(far));
    if (far.kind == Kind::new_data) return made(&dependency);
    if (far.kind == Kind::null) return out_.format("$inspector.made({}, false, {{}})", slot);
    return out_.format("$inspector.use({}, {}, {}, {}, $rt::Key<{}>{{{}}})", slot,
                       dependency.location.line, string_literal(far.name.text),
                       formulas_.collection(far.target), far.arguments.size(),
                       formulas_.arguments(far));
  };
  if (inputs && reduces(flow)) {
    return for_each_operand(flow, [&](const Dependency& input, const Endpoint& far) {
      for_each_target(far, [&](const std::string& key) {
        out_.line("{};", far.kind == Kind::task ? edge(input, far, key) : single(input, far));
      });
    });
  }
  if (inputs && flow.access != Access::control) {
    const std::string none = flow.access == Access::write ? made(nullptr) : "void()";
    return out_.line("{};", choose_input(flow, single, none));
  }
  for (const Dependency& dependency : flow.dependencies) {
    if (dependency.is_input != inputs) continue;
    for_each_branch(dependency, Kind::task, [&](const Endpoint& far) {
      for_each_target(
          far, [&](const std::string& key) { out_.line("{};", edge(dependency, far, key)); });
    });
    for_each_branch(dependency, Kind::collection, [&](const Endpoint& far) {
      open_indices(far.indices);
      out_.line("{};", single(dependency, far));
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
  scoped([&] {
    open_question("flows");
    for (const Flow* const flow : data_flows()) {
      const bool is_untyped = flow->element_type == "void";
      if (!is_untyped && region_of(*flow) == "whole") continue;
      out_.line("$inspector.flow({}, $rt::Inspector::Region::{}, {});",
                flow_constant(names_, class_, *flow), checked_region(program_, *flow), is_untyped);
    }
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
