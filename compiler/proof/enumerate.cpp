#include "proof/enumerate.hpp"

#include <algorithm>

#include "proof/explain.hpp"
#include "proof/races.hpp"

namespace furl::compiler {
namespace {

Finding check_distinct(Unrolled& graph, const Claim& claim) {
  std::set<Key> seen;
  for (const Task& task : graph.formulas().tasks(claim.flow.task_class)) {
    if (!seen.insert(task.key).second) return {fault_at(graph.formulas(), claim, task.key, {})};
  }
  return {.is_vacuous = seen.empty()};
}

Finding check_input(Unrolled& graph, const Claim& claim) {
  const Flow& flow = flow_at(graph.program(), claim.flow);
  const std::map<Key, int>& places = graph.places(claim.flow.task_class);
  for (const auto& [key, place] : places) {
    graph.formulas().step();
    if (graph.formulas().has_input(graph.tasks()[place], flow)) continue;
    return {fault_at(graph.formulas(), claim, key, {})};
  }
  return {.is_vacuous = places.empty()};
}

Finding check_edges(Unrolled& graph, const Claim& claim) {
  const Channel& channel = *claim.channel;
  const std::map<Key, int>& senders = graph.places(channel.from.task_class);
  const std::map<Key, int>& receivers = graph.places(channel.to.task_class);
  std::map<std::pair<int, Key>, int> surplus;  // by receiver and sender
  for (const auto& [key, receiver] : receivers) {
    for (const Branch& input : channel.inputs) {
      for (Key& sender : graph.formulas().targets(graph.tasks()[receiver], input)) {
        --surplus[{receiver, std::move(sender)}];
      }
    }
  }
  for (const auto& [key, sender] : senders) {
    for (const Branch& output : channel.outputs) {
      for (const Key& target : graph.formulas().targets(graph.tasks()[sender], output)) {
        const auto receiver = receivers.find(target);
        if (receiver != receivers.end()) ++surplus[{receiver->second, key}];
      }
    }
  }
  for (const auto& [edge, count] : surplus) {
    if (count == 0) continue;
    return {fault_at(graph.formulas(), claim, edge.second, graph.tasks()[edge.first].key)};
  }
  return {.is_vacuous = surplus.empty()};
}

Finding check_order(Unrolled& graph, const Claim& claim) {
  const bool is_about_races = claim.kind != Claim::Kind::no_cycle;
  if (is_about_races) {
    // An edge that is left out may be the one that orders two tasks.
    if (claim.reads.opaque) throw Unevaluable{*claim.reads.opaque};
    const auto classes = static_cast<int>(graph.program().classes.size());
    for (int task_class = 0; task_class < classes; ++task_class) graph.places(task_class);
  }
  const std::vector<Edge> edges = graph.edges(claim.channels);
  const TaskOrder order(graph.tasks().size(), edges);
  const std::vector<Edge> cycle = order.cycle();
  if (!cycle.empty()) {
    return is_about_races ? Finding{.is_vacuous = true} : Finding{cycle_fault(graph, cycle)};
  }
  if (!is_about_races) return {.is_vacuous = edges.empty()};
  const Sharing sharing(graph.program(), claim.kind == Claim::Kind::no_untyped_race);
  return {find_race(graph, order, sharing), graph.tasks().empty()};
}

}  // namespace

Finding enumerate(Unrolled& graph, const Claim& claim) {
  if (claim.is_about_order()) return check_order(graph, claim);
  if (claim.kind == Claim::Kind::edges) return check_edges(graph, claim);
  return claim.kind == Claim::Kind::input ? check_input(graph, claim)
                                          : check_distinct(graph, claim);
}

}  // namespace furl::compiler
