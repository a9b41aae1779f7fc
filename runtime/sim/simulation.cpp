#include "sim/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <furl/error.hpp>

#include "core/failure.hpp"

namespace furl::sim {
namespace {

using core::Question;

std::shared_ptr<Value>& element_of(Run& run, const core::Use& use) {
  return run.elements[{use.collection, {use.indices.begin(), use.indices.end()}}];
}

// A reduction makes a tile of its own on the host, in no time.
void give(Task& task, int flow, const std::shared_ptr<Value>& value) {
  if (!task.info().flows[flow].reduces) {
    task.values[flow] = value;
  } else if (value && !task.values[flow]) {
    task.values[flow] = std::make_shared<Value>(value->extent, false);
  }
}

}  // namespace

Simulation::Simulation(const Setting& setting, std::deque<trace::Recorder>* recorders)
    : setting_(setting),
      wires_(setting.machine.nodes, setting.machine.network, setting.configuration.broadcast,
             events_) {
  for (int node = 0; node < setting.machine.nodes; ++node) {
    nodes_.emplace_back(
        Node::Setting{setting.machine, setting.configuration, setting.timing, events_, *this},
        recorders != nullptr ? &recorders->at(node) : nullptr);
  }
}

Simulation::~Simulation() = default;

void Simulation::run(Context& context, const detail::Graph& graph, Index priority) {
  context_ = &context;
  area_ = {};
  deepest_seconds_ = 0;
  run_ = std::make_unique<Run>(Run{graph, priority, nullptr});
  const double began_at = events_.now();
  start(*run_, 0);
  run_to_the_end();
  if (trace::Recorder* const recorder = nodes_.front().recorder()) {
    recorder->add_graph(*graph.info, ticks_of(began_at), ticks_of(events_.now()));
  }
  const Machine& machine = setting_.machine;
  ++report_.graphs;
  report_.seconds = events_.now();
  report_.area_seconds += area_.seconds(1.0 * machine.nodes * machine.cpu.workers,
                                        1.0 * machine.nodes * machine.gpu.workers);
  report_.critical_seconds += deepest_seconds_;
  report_.network_bytes = wires_.bytes_moved();
  report_.bus_bytes = 0;
  for (Node& node : nodes_) report_.bus_bytes += node.memories().bytes_moved();
}

std::optional<Durations::Split> Simulation::rehearse(Context& context, const Task& task) {
  context_ = &context;
  Task stand_in{task.run, task.id};
  stand_in.values = task.values;
  stand_in.accesses = task.accesses;
  stand_in.priority = task.priority;
  rehearsed_ = &stand_in;
  split(stand_in, 0);
  run_to_the_end();
  if (stand_in.nest->is_empty()) return std::nullopt;
  return Durations::Split{events_.now(), report_.core_seconds, stand_in.nested_seconds};
}

// A graph ends when its results are back on the hosts.
void Simulation::run_to_the_end() {
  events_.run();
  if (!unfinished_.empty()) {
    const Run& stuck = *unfinished_.back();
    throw Error(fmt::format("{}: {} task(s) never became ready; a run with FURL_CHECK=1 says why",
                            stuck.graph.info->file, stuck.tasks_left));
  }
  for (Node& node : nodes_) events_.at(node.memories().quiet_at(), [] {});
  events_.run();
  run_.reset();
}

void Simulation::start(Run& run, int core) {
  if (run.graph.info->is_open_ended) {
    throw Error(fmt::format("{} cannot be simulated, since its bodies decide which tasks there are",
                            run.graph.info->name));
  }
  std::vector<core::TaskId> first;
  for (int task_class = 0; task_class < std::ssize(run.graph.info->classes); ++task_class) {
    core::for_each_task(run.graph, task_class, [&](int /*owner*/, std::span<const Index> key) {
      ++run.tasks_left;
      if (core::count_inputs(run.graph, {task_class, key}) > 0) return;
      first.push_back({task_class, {key.begin(), key.end()}});
    });
  }
  if (run.tasks_left > 0) unfinished_.push_back(&run);
  for (const core::TaskId& id : first) {
    Task& task = find_or_add(run, id);
    if (run.parent != nullptr) {
      task.cause = run.parent->cause;
      task.depth_seconds = run.parent->nested_seconds;
    }
    make_ready(task, core);
  }
}

Task& Simulation::find_or_add(Run& run, const core::TaskId& id) {
  if (const auto known = run.tasks.find(id); known != run.tasks.end()) return known->second;
  Task& task = run.tasks.emplace(id, Task{run, id}).first->second;
  task.node = run.parent != nullptr ? run.parent->node : core::owner_of(run.graph, id).value_or(0);
  task.missing = core::count_inputs(run.graph, id);
  task.values.resize(task.info().data_flows);
  return task;
}

void Simulation::arrive(Run& run, const Target& target, const Output& output, int core) {
  Task& task = find_or_add(run, target.id);
  if (task.missing == 0) {
    throw Error(fmt::format("{}: {} gets an edge that it does not wait for", run.graph.info->file,
                            core::task_name(run.graph, target.id)));
  }
  if (target.flow < std::ssize(task.values)) give(task, target.flow, output.value);
  task.depth_seconds = std::max(task.depth_seconds, output.depth_seconds);
  task.cause = output.cause;
  if (--task.missing == 0) make_ready(task, core);
}

// A writer is taken to be its tile's only holder, so hidden copies cost nothing.
void Simulation::take_inputs(Task& task) {
  const auto from_collection = [&](const core::Use& use) {
    std::shared_ptr<Value>& element = element_of(task.run, use);
    if (!element) element = std::make_shared<Value>(use.extent(use), false);
    if (task.info().flows[use.flow].reduces) nodes_[task.node].memories().bring_home(*element);
    give(task, use.flow, element);
  };
  const auto made = [&](int flow, bool is_new, const detail::Extent& extent) {
    if (is_new) task.values[flow] = std::make_shared<Value>(extent, true);
  };
  core::ask(task.run.graph, task.id, Question::inputs,
            {.element = from_collection, .made = made, .wants_sizes = true});
  for (std::size_t flow = 0; flow < task.values.size(); ++flow) {
    Value* const value = task.values[flow].get();
    if (value == nullptr) continue;
    const bool writes = task.info().flows[flow].writes || !value->as_operand(false).has_value();
    const auto same = std::ranges::find(task.accesses, value, &Access::value);
    if (same == task.accesses.end()) {
      task.accesses.push_back({value, writes});
    } else {
      same->writes |= writes;
    }
  }
}

void Simulation::make_ready(Task& task, int core) {
  const detail::ClassInfo& info = task.info();
  const auto error = core::error_of([&] {
    take_inputs(task);
    task.priority = task.run.priority;
    if (info.has_priority)
      task.priority += info.order(task.run.graph.object.get(), task.id.key.data());
    task.durations = setting_.timing.of(task);
  });
  if (error) {
    throw Error(fmt::format("{}:{}: {} cannot be simulated: {}", task.run.graph.info->file,
                            info.line, core::task_name(task.run.graph, task.id), *error));
  }
  nodes_[task.node].take(task, core);
}

void Simulation::split(Task& task, int core) {
  task.nest =
      std::make_shared<Nest>(task, *context_, setting_.configuration.inner_tile, setting_.stand_in);
  task.nest->began_at = events_.now();
  if (!task.nest->is_empty()) return go_on(task, core);
  // Another of its class and size had graphs. The core has been given up by now.
  events_.at(events_.now() + task.durations.on_core.value_or(0),
             [this, &task, core] { go_on(task, core); });
}

void Simulation::go_on(Task& parent, int core) {
  while (Run* const run = parent.nest->start_next(parent)) {
    start(*run, core);
    if (run->tasks_left > 0) return;
  }
  if (&parent == rehearsed_) return;
  Node& node = nodes_[parent.node];
  if (trace::Recorder* const recorder = node.recorder()) {
    recorder->add_split({trace::Kind::split, name_of(parent, *recorder),
                         parent_of(parent, *recorder), ticks_of(parent.nest->began_at),
                         ticks_of(events_.now()), 0});
  }
  node.finish_on_cores(parent, core);
}

void Simulation::count(const Task& task, bool ran_on_gpu) {
  const Durations& durations = task.durations;
  if (!ran_on_gpu && !task.nest) report_.core_seconds += durations.on_core.value_or(0);
  double& deepest = task.run.parent != nullptr ? task.run.parent->nested_seconds : deepest_seconds_;
  deepest = std::max(deepest, task.depth_seconds + durations.shortest());
  if (task.run.parent != nullptr) {
    ++report_.nested_tasks;
    return;
  }
  report_.flops += durations.flops;
  area_.add(durations.core_seconds(), durations.on_gpu);
  Report::Counts& counts = report_.kernels[task.info().kernel];
  ++(ran_on_gpu ? counts.on_gpus : counts.on_cores);
}

void Simulation::complete(Task& task, int core, bool ran_on_gpu) {
  Run& run = task.run;
  count(task, ran_on_gpu);
  release_successors(task, core);
  if (run.parent != nullptr) run.parent->cause = task.cause;
  run.tasks.erase(run.tasks.find(task.id));
  if (--run.tasks_left > 0) return;
  std::erase(unfinished_, &run);
  if (run.parent != nullptr) go_on(*run.parent, core);
}

void Simulation::release_successors(Task& task, int core) {
  Run& run = task.run;
  const auto value_of = [&](int flow) {
    return flow < std::ssize(task.values) ? task.values[flow] : nullptr;
  };
  std::vector<std::pair<int, Target>> near;
  std::map<int, std::map<int, std::vector<Target>>> far;  // By flow and node.
  const auto follow = [&](const core::Edge& edge, std::span<const Index> key) {
    const std::optional<int> owner = core::owner_of(run.graph, {edge.peer_class, key});
    if (!owner) return;
    const Target target{{edge.peer_class, {key.begin(), key.end()}}, edge.peer_flow};
    if (run.parent != nullptr || *owner == task.node) {
      near.emplace_back(edge.flow, target);
    } else {
      far[edge.flow][*owner].push_back(target);
    }
  };
  const auto write_back = [&](const core::Use& use) {
    if (run.parent != nullptr || !value_of(use.flow)) return;
    nodes_[task.node].memories().bring_home(*value_of(use.flow));
    if (use.rank_of(use) == task.node) {
      element_of(run, use) = value_of(use.flow);
    } else {
      far[use.flow].try_emplace(use.rank_of(use));
    }
  };
  core::ask(run.graph, task.id, Question::outputs, {.edge = follow, .element = write_back});
  const double depth = task.depth_seconds + task.durations.shortest();
  for (const auto& [flow, target] : near) {
    const Output output{value_of(flow), depth, task.cause};
    const bool is_operand =
        output.value && run.graph.info->classes[target.id.task_class].flows[target.flow].reduces;
    const double due = is_operand ? nodes_[task.node].memories().bring_home(*output.value) : 0;
    if (due <= events_.now()) {
      arrive(run, target, output, core);
    } else {
      events_.at(due, [this, &run, late = target, output] { arrive(run, late, output, 0); });
    }
  }
  for (auto& [flow, targets] : far) send(task, flow, std::move(targets));
}

// Tiles cross the network from the host.
void Simulation::send(Task& task, int flow, std::map<int, std::vector<Target>> targets) {
  const std::shared_ptr<Value> value = flow < std::ssize(task.values) ? task.values[flow] : nullptr;
  const auto extent = value ? std::optional(value->extent) : std::nullopt;
  const Index bytes = value ? value->extent.bytes() : 0;
  std::vector<int> nodes;
  for (const auto& [node, tasks] : targets) nodes.push_back(node);
  const auto arrive_on = [this, &run = task.run, id = task.id, extent, targets = std::move(targets),
                          depth = task.depth_seconds + task.durations.shortest()](int node,
                                                                                  double sent_at) {
    Output output{extent ? std::make_shared<Value>(*extent, false) : nullptr, depth, 0};
    if (trace::Recorder* const recorder = nodes_[node].recorder()) {
      const trace::Name name{
          recorder->label(*run.graph.info, run.graph.info->classes[id.task_class]), id.key};
      const trace::Ticks now = ticks_of(events_.now());
      if (extent) {
        recorder->messages().add({trace::Kind::message,
                                  name,
                                  {},
                                  ticks_of(sent_at),
                                  now,
                                  static_cast<std::uint64_t>(extent->bytes())});
      }
      recorder->arrivals().add({trace::Kind::arrival, name, {}, now, now, 0});
      output.cause = recorder->arrivals().cause_at(now);
    }
    for (const Target& target : targets.at(node)) arrive(run, target, output, 0);
  };
  const auto parcel = std::make_shared<const Parcel>(Parcel{bytes, task.priority, arrive_on});
  events_.at(value ? nodes_[task.node].memories().bring_home(*value) : 0,
             [this, root = task.node, nodes, parcel] { wires_.send(root, nodes, parcel); });
}

}  // namespace furl::sim
