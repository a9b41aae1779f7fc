#include "proof/claim.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/reductions.hpp"
#include "analysis/tree.hpp"
#include "proof/sharing.hpp"

namespace furl::compiler {
namespace {

using Kind = Claim::Kind;

void add_domain(Reads& reads, const PlainGraph& graph, int class_index) {
  const TaskClass& task_class = graph.program.classes[class_index];
  for (const Definition& definition : task_class.definitions) {
    if (definition.parameter >= 0) {
      reads.add(graph, task_class, definition.indices);
      reads.add(graph, &task_class, definition.values);
    } else if (definition.values.kind == Expr::Kind::range || !definition.indices.empty()) {
      reads.opaque = definition.name.location;  // Its tasks cannot be told apart.
    }
  }
}

void add_branch(Reads& reads, const PlainGraph& graph, const Branch& branch) {
  const TaskClass& owner = graph.program.classes[branch.owner.task_class];
  add_domain(reads, graph, branch.owner.task_class);
  std::vector<const Dependency*> deciding = branch.rivals();
  deciding.push_back(branch.dependency);
  for (const Dependency* dependency : deciding) {
    reads.add(graph, owner, dependency->indices);
    if (dependency->guard) reads.add(graph, &owner, *dependency->guard);
  }
  reads.add(graph, owner, branch.endpoint->indices);
  for (const Expr& argument : branch.endpoint->arguments) reads.add(graph, &owner, argument);
}

void add_channel(Reads& reads, const PlainGraph& graph, const Channel& channel) {
  add_domain(reads, graph, channel.from.task_class);
  add_domain(reads, graph, channel.to.task_class);
  for (const Branch& output : channel.outputs) add_branch(reads, graph, output);
  for (const Branch& input : channel.inputs) add_branch(reads, graph, input);
}

std::string flow_text(const Program& program, FlowId id) {
  return flow_at(program, id).name.text + " of " + program.classes[id.task_class].name.text;
}

// A range may be empty.
bool has_range(const Dependency& input) {
  return !input.indices.empty() ||
         std::ranges::any_of(endpoints_of(input), [](const Endpoint* end) {
           return !end->indices.empty() ||
                  std::ranges::count(end->arguments, Expr::Kind::range, &Expr::kind) > 0;
         });
}

bool may_lack_input(const Flow& flow) {
  if (flow.access == Access::control || flow.access == Access::write) return false;
  return std::ranges::none_of(flow.dependencies, [](const Dependency& dependency) {
    return dependency.is_input && always_applies(dependency) && !has_range(dependency);
  });
}

Claim input_claim(const PlainGraph& graph, FlowId id) {
  Claim claim{.kind = Kind::input, .flow = id};
  claim.text = fmt::format("{} always has an input", flow_text(graph.program, id));
  add_domain(claim.reads, graph, id.task_class);
  const Flow& flow = flow_at(graph.program, id);
  if (reduces(flow)) {
    for_each_endpoint(flow, [&](const Dependency& input, const Endpoint& source) {
      if (input.is_input) add_branch(claim.reads, graph, {id, &flow, &input, &source});
    });
    return claim;
  }
  for (const Dependency& dependency : flow.dependencies) {
    if (!dependency.is_input || !dependency.guard) continue;
    claim.reads.add(graph, &graph.program.classes[id.task_class], *dependency.guard);
  }
  return claim;
}

void add_class_claims(std::vector<Claim>& claims, const PlainGraph& graph, int class_index) {
  const TaskClass& task_class = graph.program.classes[class_index];
  const auto may_repeat = [](const Definition& d) {
    return d.parameter >= 0 && !d.indices.empty();
  };
  if (std::ranges::any_of(task_class.definitions, may_repeat)) {
    Claim& claim = claims.emplace_back(Claim{.kind = Kind::distinct_tasks, .flow = {class_index}});
    claim.text = fmt::format("no task of {} is defined twice", task_class.name.text);
    add_domain(claim.reads, graph, class_index);
  }
  for (int flow = 0; flow < std::ssize(task_class.flows); ++flow) {
    if (may_lack_input(task_class.flows[flow])) {
      claims.push_back(input_claim(graph, {class_index, flow}));
    }
  }
}

Claim edge_claim(const PlainGraph& graph, const Channel& channel) {
  Claim claim{.kind = Kind::edges, .channel = &channel};
  claim.text = fmt::format("the edges from {} to {} agree", flow_text(graph.program, channel.from),
                           flow_text(graph.program, channel.to));
  add_channel(claim.reads, graph, channel);
  return claim;
}

// A cycle among some of the edges is a cycle, so those with opaque C are merely left out.
Claim cycle_claim(const std::vector<Claim>& claims) {
  Claim cycle{.kind = Kind::no_cycle, .text = "there is no cycle"};
  for (const Claim& claim : claims) {
    if (claim.kind != Kind::edges) continue;
    if (!claim.reads.opaque) {
      cycle.channels.push_back(claim.channel);
      cycle.reads.sizes.insert(claim.reads.sizes.begin(), claim.reads.sizes.end());
    } else if (!cycle.reads.opaque) {
      cycle.reads.opaque = claim.reads.opaque;
    }
  }
  return cycle;
}

void add_race_claim(std::vector<Claim>& claims, const PlainGraph& graph, Claim claim, Kind kind) {
  const Sharing sharing(graph.program, kind == Kind::no_untyped_race);
  if (!sharing.has_writer()) return;
  claim.kind = kind;
  claim.text = kind == Kind::no_race ? "no write races" : "no write to untyped data races";
  for (const Branch& use : sharing.element_uses()) add_branch(claim.reads, graph, use);
  claims.push_back(std::move(claim));
}

}  // namespace

Claim whole_graph(const PlainGraph& graph, const std::vector<Channel>& channels) {
  Claim whole{.kind = Kind::no_cycle};
  for (int i = 0; i < std::ssize(graph.program.classes); ++i) add_domain(whole.reads, graph, i);
  for (const Channel& channel : channels) {
    whole.channels.push_back(&channel);
    add_channel(whole.reads, graph, channel);
  }
  return whole;
}

std::vector<Claim> claims_of(const PlainGraph& graph, const std::vector<Channel>& channels) {
  std::vector<Claim> claims;
  for (int i = 0; i < std::ssize(graph.program.classes); ++i) add_class_claims(claims, graph, i);
  for (const Channel& channel : channels) claims.push_back(edge_claim(graph, channel));
  claims.push_back(cycle_claim(claims));
  const Claim whole = whole_graph(graph, channels);
  add_race_claim(claims, graph, whole, Kind::no_race);
  add_race_claim(claims, graph, whole, Kind::no_untyped_race);
  for (Claim& claim : claims)
    claim.is_binding =
        claim.kind != Kind::no_untyped_race && graph.program.ending == Ending::counted;
  return claims;
}

}  // namespace furl::compiler
