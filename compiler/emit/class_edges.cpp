// What a task waits for and whom it sends to.
#include <algorithm>

#include "analysis/interface.hpp"
#include "analysis/reductions.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

constexpr Endpoint::Kind to_task = Endpoint::Kind::task;

bool is_range(const Expr& expr) { return expr.kind == Expr::Kind::range; }

bool is_ranged(const Endpoint& endpoint) {
  return !endpoint.indices.empty() || std::ranges::any_of(endpoint.arguments, is_range);
}

bool is_ranged(const Dependency& dependency) {
  return !dependency.indices.empty() || is_ranged(dependency.endpoint) ||
         (dependency.otherwise && is_ranged(*dependency.otherwise));
}

bool needs_loop_to_count(const Dependency& input) {
  return input.is_input && (!input.indices.empty() || !input.endpoint.indices.empty() ||
                            (input.otherwise && !input.otherwise->indices.empty()));
}

bool is_a_target(const Program& program, const TaskClass& target) {
  bool found = false;
  for (const TaskClass& source : program.classes) {
    for (const Flow& flow : source.flows) {
      for_each_endpoint(flow, [&](const Dependency& dependency, const Endpoint& far) {
        found |=
            !dependency.is_input && far.kind == to_task && &program.classes[far.target] == &target;
      });
    }
  }
  return found;
}

}  // namespace

// Writes the dependency's indices and guard around `action`, for its endpoints of that kind.
void ClassWriter::for_each_branch(const Dependency& dependency, Endpoint::Kind kind,
                                  const EndpointAction& action) {
  if (!has_endpoint(dependency, kind)) return;
  scoped([&] {
    open_indices(dependency.indices);
    if (dependency.endpoint.kind != kind) {
      out_.open("if ({})", formulas_.negated_condition(*dependency.guard));
      return action(*dependency.otherwise);
    }
    if (dependency.guard) out_.open("if ({})", formulas_.condition(*dependency.guard));
    scoped([&] { action(dependency.endpoint); });
    if (!dependency.otherwise || dependency.otherwise->kind != kind) return;
    out_.otherwise();
    action(*dependency.otherwise);
  });
}

void ClassWriter::for_each_target(const Endpoint& endpoint, const TargetAction& action) {
  scoped([&] {
    open_indices(endpoint.indices);
    std::vector<std::string> values;
    for (const Expr& argument : endpoint.arguments) {
      if (is_range(argument)) {
        const Name& parameter = program_.classes[endpoint.target].parameters[values.size()];
        open_loop(values.emplace_back(names_.variable("to_" + parameter.text)),
                  formulas_.bounds(argument));
      } else {
        values.push_back(formulas_.value(argument));
      }
    }
    action(join(values));
  });
}

// An expression with `text` of a data flow's first input whose guard holds, or else `none`.
std::string ClassWriter::choose_input(const Flow& flow, const InputText& text,
                                      const std::string& none) {
  std::string choice;
  for (const Dependency& input : flow.dependencies) {
    if (!input.is_input) continue;
    if (!input.guard) return choice + text(input, input.endpoint);
    choice += "(" + formulas_.condition(*input.guard) + ") ? ";
    choice += text(input, input.endpoint) + " : ";
    if (input.otherwise) return choice + text(input, *input.otherwise);
  }
  return choice + none;
}

void ClassWriter::write_awaited() {
  open_function(out_.format("$rt::Awaited<{}> {}(", flows_.size(), part("awaited")), true);
  declare_locals();
  out_.line("$rt::Awaited<{}> $awaited{{}};", flows_.size());
  for (const Flow* const flow : flows_) {
    const std::string count = out_.format("$awaited[{}]", flow_constant(names_, class_, *flow));
    if (!has_endpoint(*flow, true, to_task)) continue;
    if (!gathers(*flow)) {
      const auto one_if_task = [](const Dependency& /*input*/, const Endpoint& source) {
        return source.kind == to_task ? "1" : "0";
      };
      out_.line("{} = {};", count, choose_input(*flow, one_if_task, "0"));
      continue;
    }
    for (const Dependency& input : flow->dependencies) {
      if (!input.is_input) continue;
      for_each_branch(input, to_task, [&](const Endpoint& source) {
        open_indices(source.indices);
        std::vector<std::string> factors;
        for (const Expr& argument : source.arguments) {
          if (!is_range(argument)) continue;
          factors.push_back(out_.format("$rt::range_size({})", formulas_.bounds(argument)));
        }
        out_.line("{} += {};", count, factors.empty() ? "1" : join(factors, " * "));
      });
    }
  }
  out_.line("return $awaited;");
  out_.close();
}

// A condition on the sender. Bracket indices would need a loop for each edge, and are not compared.
std::string ClassWriter::is_sender(const Endpoint& source, bool has_indices) {
  const TaskClass& peer = program_.classes[source.target];
  std::string test = out_.format("$sender.is({}, {})", names_.part(peer.name.text, "class"),
                                 flow_constant(names_, peer, peer.flows[source.target_flow]));
  for (std::size_t i = 0; i < source.arguments.size() && !has_indices; ++i) {
    const Expr& argument = source.arguments[i];
    test +=
        is_range(argument)
            ? out_.format(" && $rt::in_range($sender.key[{}], {})", i, formulas_.bounds(argument))
            : out_.format(" && $sender.key[{}] == {}", i, formulas_.operand(argument));
  }
  return test;
}

// Without this test a wrong output would hand a task another's data, or run it twice, in silence.
void ClassWriter::write_expects() {
  open_function(out_.format("bool {}(const $rt::Sender& $sender, int $flow, ", part("expects")),
                true);
  declare_locals();
  for (const Flow* const flow : flows_) {
    if (!has_endpoint(*flow, true, to_task)) continue;
    out_.open("if ($flow == {})", flow_constant(names_, class_, *flow));
    if (!gathers(*flow)) {
      const auto matches = [&](const Dependency& /*input*/, const Endpoint& source) {
        return source.kind == to_task ? is_sender(source, false) : "false";
      };
      out_.line("return {};", choose_input(*flow, matches, "false"));
    }
    for (const Dependency& input : flow->dependencies) {
      if (!input.is_input || !gathers(*flow)) continue;
      const bool has_indices = needs_loop_to_count(input);
      const auto accept = [&](const Endpoint& source) {
        out_.line("if ({}) return true;", is_sender(source, has_indices));
      };
      if (has_indices) {
        for (const Endpoint* const source : endpoints_of(input)) {
          if (source->kind == to_task) accept(*source);
        }
      } else {
        for_each_branch(input, to_task, accept);
      }
    }
    out_.close();
  }
  out_.line("return false;");
  out_.close();
}

// What an edge does at its target.
void ClassWriter::write_reach() {
  if (!is_a_target(program_, class_)) return;
  write_expects();
  const bool is_c = program_.is_c;
  open_function(
      out_.format("[[gnu::always_inline]] void {}($rt::Worker& $worker, {}& $sender, int $flow, "
                  "{}, bool $last_use, ",
                  part("reach"), out_.format(is_c ? "furl::compat::Sender" : "const $rt::Sender"),
                  out_.format(is_c ? "$rt::Handle& $data" : "$rt::Shares& $shares")),
      true);
  const std::string key = key_names();
  out_.line("$worker.visit();");
  out_.line("if (!{}({})) return;", part("exists"), key);
  out_.line(is_c ? "if (!$sender.stays_here({}({}), $data)) return;"
                 : "if (!$worker.stays_here({}({}), $shares.own())) return;",
            part("rank"), key);
  out_.line("const $rt::Key<{}> $key{{{}}};", class_.parameters.size(), key);
  out_.line("if (!{}($sender, $flow, {})) $worker.refuse_arrival({}, $key.data(), $flow);",
            part("expects"), key, part("class"));
  const bool is_gather = std::ranges::any_of(class_.flows, [](const Flow& flow) {
    return std::ranges::any_of(flow.dependencies, needs_loop_to_count);
  });
  const std::size_t carriers = data_flows().size();
  std::string data = out_.format("$shares.pass($last_use)");
  if (carriers < flows_.size())
    data = out_.format("$flow < {} ? {} : $rt::Handle()", carriers, data);
  if (is_c) data = out_.format("$sender.pass($data, $last_use, {})", input_shapes());
  std::string arrival = reducing_arrivals(is_gather);
  arrival += is_gather ? out_.format("$worker.arrive_at_gather<{}, {}>({}, $key, $flow, {})",
                                     carriers, flows_.size(), part("class"), data)
                       : out_.format("$worker.arrive<{}>({}, $key, $flow, {}, {}({}))", carriers,
                                     part("class"), data, part("awaited"), key);
  if (class_.priority) {
    out_.line("$rt::Task* const $ready = {};", arrival);
    out_.line("if ($ready != nullptr) $ready->priority += {}({});", part("priority"), key);
  } else {
    out_.line("{};", arrival);
  }
  out_.close();
}

void ClassWriter::write_reach_call(const Dependency& output, const Endpoint& target,
                                   const std::string& last_use, const std::string& arguments) {
  const TaskClass& peer = program_.classes[target.target];
  if (program_.is_c && has_shapes(output) &&
      peer.flows[target.target_flow].access != Access::control) {
    out_.line("if (!$worker.is_receiving()) $sender.shapes = {};", shapes(output));
  }
  out_.line("{}($worker, $sender, {}, {}, {}, {});", names_.part(peer.name.text, "reach"),
            flow_constant(names_, peer, peer.flows[target.target_flow]),
            names_.own(program_.is_c ? "data" : "shares"), last_use, arguments);
}

// The task's own rank visits the whole range, to learn which ranks need the data. Those ranks
// visit only their part.
void ClassWriter::write_ranged_output(const Dependency& output) {
  // Without a guard, the dependency's indices can be scanned like the endpoint's own.
  const bool is_plain = !output.guard && output.endpoint.indices.empty();
  const auto write_branch = [&](const Endpoint& target) {
    const BracketIndices& indices = is_plain ? output.indices : target.indices;
    const auto scan = indices.empty() && !is_ranged(target)
                          ? std::nullopt
                          : scan_targets(program_, indices, target, spelling());
    if (scan) {
      out_.open("if ($worker.is_receiving())");
      const TaskClass& peer = program_.classes[target.target];
      write_scan(scan->nodes, peer, "worker", [&](const std::vector<std::string>& values) {
        auto value = values.begin();
        for (const BracketIndex& index : indices) {
          out_.line("[[maybe_unused]] const furl::Index {} = {};",
                    formulas_.declare_index(index.name.text), *value++);
        }
        std::vector<std::string> arguments;
        for (const Expr& argument : target.arguments) {
          arguments.push_back(is_range(argument) ? *value++ : formulas_.value(argument));
        }
        write_reach_call(output, target, "false", join(arguments));
      });
      out_.otherwise();
    }
    if (is_plain) open_indices(output.indices);
    for_each_target(
        target, [&](const std::string& key) { write_reach_call(output, target, "false", key); });
  };
  if (is_plain) {
    scoped([&] { write_branch(output.endpoint); });
  } else {
    for_each_branch(output, to_task, write_branch);
  }
}

// Only C++ knows whether two spellings are the same type.
void ClassWriter::write_type_check(const Flow& flow, const Endpoint& target) {
  if (target.kind != to_task) return;
  const std::string& theirs =
      program_.classes[target.target].flows[target.target_flow].element_type;
  if (theirs == flow.element_type || theirs == "void" || flow.element_type == "void") return;
  out_.blame(target.location);
  out_.line(
      "static_assert(std::is_same_v<{}, {}>, \"the ends of this edge have different types\");",
      flow.element_type, theirs);
  out_.stop_blaming();
}

void ClassWriter::write_branch_output(const Outputs& outputs) {
  const Dependency& output = *outputs.dependencies[0];
  write_type_check(*outputs.flow, *outputs.branch);
  for_each_target(*outputs.branch, [&](const std::string& key) {
    write_reach_call(output, *outputs.branch, "false", key);
  });
}

// The last edge that fires takes over the task's hold, so that a chain counts no holders and its
// next task finds itself the only one. That is why ranges go first.
void ClassWriter::write_outputs(const Outputs& outputs) {
  const Flow& flow = *outputs.flow;
  open_function(out_.format("void {}($rt::Worker& $worker, $rt::Handle& $data, ", outputs.function),
                true);
  declare_locals();
  out_.line("const $rt::Key<{}> $key{{{}}};", class_.parameters.size(), key_names());
  out_.line(program_.is_c ? "furl::compat::Sender $sender({{{}, {}, $key.data()}}, $run, $worker);"
                          : "const $rt::Sender $sender{{{}, {}, $key.data()}};",
            part("class"), flow_constant(names_, class_, flow));
  if (!program_.is_c) out_.line("$rt::Shares $shares($data);");
  const auto is_later = [&](const Outputs& other) {
    return other.flow == &flow && &other > &outputs;
  };
  const bool keeps_hold = flow.access == Access::control || std::ranges::any_of(outputs_, is_later);
  if (outputs.branch != nullptr) write_branch_output(outputs);
  std::vector<const Dependency*> singles;
  for (const Dependency* const dependency : outputs.dependencies) {
    if (outputs.branch != nullptr) break;
    const Dependency& output = *dependency;
    write_type_check(flow, output.endpoint);
    if (output.otherwise) write_type_check(flow, *output.otherwise);
    if (is_ranged(output)) {
      quote(output.location);
      write_ranged_output(output);
    } else {
      singles.push_back(&output);
    }
  }
  constexpr std::ptrdiff_t most_guards_repeated = 3;
  for (auto single = singles.begin(); single != singles.end(); ++single) {
    const auto may_not_fire = [](const Dependency* later) {
      return later->guard && !later->otherwise;
    };
    std::vector<std::string> none_fires;
    if (keeps_hold || singles.end() - single - 1 > most_guards_repeated ||
        !std::all_of(single + 1, singles.end(), may_not_fire)) {
      none_fires.emplace_back("false");
    } else {
      for (auto later = single + 1; later != singles.end(); ++later) {
        none_fires.push_back(formulas_.negated_condition(*(*later)->guard));
      }
    }
    quote((*single)->location);
    for_each_branch(**single, to_task, [&](const Endpoint& target) {
      write_reach_call(**single, target, none_fires.empty() ? "true" : join(none_fires, " && "),
                       formulas_.arguments(target));
    });
  }
  if (program_.is_c) out_.line("$sender.check_arrival();");
  out_.close();
}

}  // namespace furl::compiler
