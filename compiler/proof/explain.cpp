#include "proof/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/reductions.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

/// One end of an edge that may not be there.
class End {
 public:
  End(Evaluator& formulas, FlowId id, const Key& key, const std::vector<Branch>& branches)
      : task_class(formulas.program().classes[id.task_class]),
        flow(flow_at(formulas.program(), id)),
        key(key),
        name(call_text(task_class.name.text, key)),
        branches(branches),
        formulas_(formulas),
        tasks_(formulas.tasks_at(id.task_class, key)) {}

  [[nodiscard]] bool exists() const { return !tasks_.empty(); }

  [[nodiscard]] std::vector<Key> named_by(const Branch& branch) const {
    return exists() ? formulas_.targets(tasks_[0], branch) : std::vector<Key>();
  }

  /// A branch for each time that it names `peer`.
  [[nodiscard]] std::vector<Branch> naming(const End& peer) const {
    std::vector<Branch> found;
    for (const Branch& branch : branches) {
      found.insert(found.end(), std::ranges::count(named_by(branch), peer.key), branch);
    }
    return found;
  }

  /// Why this task does not name `peer`, as a clause that starts with "whose".
  [[nodiscard]] Diagnostic excuse(const End& peer, bool is_input) const {
    const auto clause = [](const Location& at, std::string text) {
      return Diagnostic{Severity::note, at, std::move(text)};
    };
    if (branches.empty()) {
      return clause(flow.name.location,
                    fmt::format("whose flow {} on line {} has no '{} {} {}(...)'", flow.name.text,
                                flow.name.location.line, is_input ? "<-" : "->",
                                peer.flow.name.text, peer.task_class.name.text));
    }
    for (const Branch& branch : branches) {
      if (std::ranges::count(formulas_.targets_if_chosen(tasks_[0], branch), peer.key) == 0)
        continue;
      return clause(branch.location(), why_not_chosen(branch));
    }
    for (const Branch& branch : branches) {
      const std::vector<Key> others = named_by(branch);
      if (others.empty()) continue;
      const std::string& peers = peer.task_class.name.text;
      const std::string last = others.size() > 1 ? " to " + call_text(peers, others.back()) : "";
      return clause(
          branch.location(),
          fmt::format("whose {} on line {} names {}{} instead", is_input ? "input" : "output",
                      branch.location().line, call_text(peers, others[0]), last));
    }
    const Location at = branches[0].location();
    return clause(at, fmt::format("whose {} on line {} does not name it",
                                  is_input ? "input" : "output", at.line));
  }

  const TaskClass& task_class;
  const Flow& flow;
  const Key& key;
  const std::string name;
  const std::vector<Branch>& branches;

 private:
  [[nodiscard]] std::string why_not_chosen(const Branch& branch) const {
    for (const Dependency* rival : branch.rivals()) {
      if (!always_applies(*rival) && formulas_.value(*rival->guard, tasks_[0].locals) == 0) {
        continue;
      }
      return fmt::format("whose input on line {} comes first", rival->location.line);
    }
    return fmt::format("whose guard on line {} is {}", branch.location().line,
                       branch.is_otherwise() ? "true" : "false");
  }

  Evaluator& formulas_;
  std::vector<Task> tasks_;
};

std::string times(std::size_t count) {
  return count == 1 ? "once" : count == 2 ? "twice" : fmt::format("{} times", count);
}

Fault never_sent(const End& sender, const End& receiver, const Branch& input) {
  const std::string waits =
      fmt::format("{} waits on {} for {}", receiver.name, receiver.flow.name.text, sender.name);
  if (sender.exists()) {
    const Diagnostic excuse = sender.excuse(receiver, false);
    Fault fault{input.location(), waits + ", " + excuse.message};
    if (sender.branches.empty()) {
      fault.add_note(excuse.location, fmt::format("{} would have to send it here", sender.name));
    } else {
      fault.add_note(std::exchange(fault.location, excuse.location),
                     fmt::format("{} awaits it here", receiver.name));
    }
    return fault;
  }
  Fault fault{input.location(), waits + ", which does not exist"};
  if (!sender.branches.empty() && !sender.branches[0].dependency->is_inferred) {
    fault.add_note(sender.branches[0].location(), "the other end of this edge is here");
  }
  fault.add_note(sender.task_class.name.location,
                 fmt::format("the tasks of {} are defined here", sender.task_class.name.text));
  return fault;
}

Fault not_awaited(const End& sender, const End& receiver, const Branch& output) {
  const Diagnostic excuse = receiver.excuse(sender, true);
  Fault fault{output.location(),
              fmt::format("{} sends {} to {} of {}, {}", sender.name, sender.flow.name.text,
                          receiver.flow.name.text, receiver.name, excuse.message)};
  fault.add_note(excuse.location, fmt::format("{} would have to await it here", receiver.name));
  return fault;
}

std::optional<Fault> edge_fault(Evaluator& formulas, const Channel& channel, const Key& from,
                                const Key& to) {
  const End sender(formulas, channel.from, from, channel.outputs);
  const End receiver(formulas, channel.to, to, channel.inputs);
  if (!receiver.exists()) return std::nullopt;
  const std::vector<Branch> sent = sender.naming(receiver);
  const std::vector<Branch> awaited = receiver.naming(sender);
  if (sent.size() == awaited.size()) return std::nullopt;
  if (sent.empty()) return never_sent(sender, receiver, awaited[0]);
  if (awaited.empty()) {
    // An input that names no task at all is more surely the slip than the output is.
    for (const Branch& input : channel.inputs) {
      for (const Key& other : receiver.named_by(input)) {
        const End phantom(formulas, channel.from, other, channel.outputs);
        if (!phantom.exists()) return never_sent(phantom, receiver, input);
      }
    }
    return not_awaited(sender, receiver, sent[0]);
  }

  const bool too_many = sent.size() > awaited.size();
  const std::vector<Branch>& more = too_many ? sent : awaited;
  Fault fault{more.back().location(),
              fmt::format("{} sends {} {} to {} of {}, which awaits it {}", sender.name,
                          sender.flow.name.text, times(sent.size()), receiver.flow.name.text,
                          receiver.name, times(awaited.size()))};
  if (more[0].endpoint != more.back().endpoint) fault.add_note(more[0].location(), "and here too");
  fault.add_note((too_many ? awaited : sent)[0].location(), "the other end of this edge is here");
  return fault;
}

std::optional<Fault> input_fault(Evaluator& formulas, FlowId id, const Key& key) {
  const Flow& flow = flow_at(formulas.program(), id);
  const std::vector<Task> tasks = formulas.tasks_at(id.task_class, key);
  if (tasks.empty() || formulas.has_input(tasks[0], flow)) return std::nullopt;
  std::optional<Fault> fault;
  for (const Dependency& input : flow.dependencies) {
    if (!input.is_input) continue;
    const Location at = spanning(input.location, input.endpoint.location);
    if (fault) {
      fault->add_note(at,
                      reduces(flow) ? "this names no operand either" : "this guard is false too");
      continue;
    }
    fault = {at, fmt::format("no input of {} applies to {}; if it needs no data, add '<- NULL'",
                             flow.name.text, task_text(formulas.program(), tasks[0]))};
  }
  return fault;
}

std::optional<Fault> repeat_fault(Evaluator& formulas, int class_index, const Key& key) {
  const std::vector<Task> tasks = formulas.tasks_at(class_index, key);
  if (tasks.size() < 2) return std::nullopt;
  const std::vector<Definition>& definitions = formulas.program().classes[class_index].definitions;
  const auto indexed = std::ranges::find_if(
      definitions, [](const Definition& definition) { return !definition.indices.empty(); });
  return Fault{indexed->name.location,
               fmt::format("{} is defined {}: bracket indices must give distinct values",
                           task_text(formulas.program(), tasks[0]), times(tasks.size()))};
}

}  // namespace

std::optional<Fault> fault_at(Evaluator& formulas, const Claim& claim, const Key& task,
                              const Key& receiver) {
  if (claim.kind == Claim::Kind::edges) return edge_fault(formulas, *claim.channel, task, receiver);
  if (claim.kind == Claim::Kind::input) return input_fault(formulas, claim.flow, task);
  return repeat_fault(formulas, claim.flow.task_class, task);
}

void report_loose_end(const Program& program, const Claim& claim, Diagnostics& diagnostics) {
  const Channel& channel = *claim.channel;
  if (!channel.inputs.empty() && !channel.outputs.empty()) return;
  const bool is_input = channel.outputs.empty();
  const Branch& branch = is_input ? channel.inputs[0] : channel.outputs[0];
  const std::optional<Expr>& guard = branch.dependency->guard;
  // PaRSEC's files give a class that needs no flow an input with the guard `0`.
  if (guard && guard->kind == Expr::Kind::integer) return;
  const Flow& peer = flow_at(program, is_input ? channel.from : channel.to);
  const std::string message =
      fmt::format("nobody {}: flow {} of {} has no '{} {} {}(...)'",
                  is_input ? "sends this input" : "receives this output", peer.name.text,
                  branch.endpoint->name.text, is_input ? "->" : "<-", branch.flow->name.text,
                  program.classes[branch.owner.task_class].name.text);
  if (claim.is_binding && !guard && branch.rivals().empty()) {
    diagnostics.error(branch.location(), message);
  } else {
    diagnostics.warning(branch.location(), message);
  }
  diagnostics.note(peer.name.location, "that flow is here");
}

Fault cycle_fault(Unrolled& graph, const std::vector<Edge>& cycle) {
  constexpr std::size_t most_shown = 8;
  const auto name = [&](int task) { return task_text(graph.program(), graph.tasks()[task]); };
  const auto input_of = [&](const Edge& edge) {
    return *std::ranges::find_if(edge.channel->inputs, [&](const Branch& input) {
      const std::vector<Key> sources = graph.formulas().targets(graph.tasks()[edge.to], input);
      return std::ranges::count(sources, graph.tasks()[edge.from].key) > 0;
    });
  };
  std::string path;
  for (std::size_t i = 0; i < std::min(cycle.size(), most_shown); ++i) {
    path += name(cycle[i].from) + " -> ";
  }
  if (cycle.size() > most_shown) path += fmt::format("{} more -> ", cycle.size() - most_shown);
  Fault fault{input_of(cycle.back()).location(),
              fmt::format("{} waits for itself, in the cycle {}{}", name(cycle[0].from), path,
                          name(cycle[0].from))};
  std::set<const Endpoint*> shown{input_of(cycle.back()).endpoint};
  for (const Edge& edge : cycle) {
    if (!shown.insert(input_of(edge).endpoint).second) continue;
    fault.add_note(input_of(edge).location(),
                   fmt::format("{} waits for {} here", name(edge.to), name(edge.from)));
  }
  return fault;
}

}  // namespace furl::compiler
