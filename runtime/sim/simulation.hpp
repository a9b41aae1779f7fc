// Takes graphs through their formulas in virtual time: which task is ready when, and where.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "sim/nest.hpp"
#include "sim/node.hpp"
#include "sim/report.hpp"
#include "sim/wires.hpp"

namespace furl::sim {

/// After it has thrown, it can only be destroyed.
class Simulation final : private Surroundings {
 public:
  struct Setting {
    const Machine& machine;
    const core::Configuration& configuration;
    Timing& timing;
    StandIn& stand_in;
  };

  /// There is a recorder for each node, or none at all.
  Simulation(const Setting& setting, std::deque<trace::Recorder>* recorders);
  ~Simulation();

  /// After all graphs before it.
  void run(Context& context, const detail::Graph& graph, Index priority);
  /// Splits a task of another simulation on these cores, which must have run nothing.
  std::optional<Durations::Split> rehearse(Context& context, const Task& task);

  [[nodiscard]] const Report& report() const { return report_; }

 private:
  /// One end of an edge.
  struct Target {
    core::TaskId id;
    int flow;
  };

  /// What travels along the edges from one flow.
  struct Output {
    std::shared_ptr<Value> value;
    double depth_seconds;
    std::uint64_t cause;
  };

  void start(Run& run, int core);
  Task& find_or_add(Run& run, const core::TaskId& id);
  void arrive(Run& run, const Target& target, const Output& output, int core);
  void take_inputs(Task& task);
  void make_ready(Task& task, int core);
  void split(Task& task, int core) override;
  void go_on(Task& parent, int core);
  void complete(Task& task, int core, bool ran_on_gpu) override;
  void count(const Task& task, bool ran_on_gpu);
  void release_successors(Task& task, int core);
  void send(Task& task, int flow, std::map<int, std::vector<Target>> targets);
  void run_to_the_end();

  const Setting setting_;
  Context* context_ = nullptr;
  std::deque<Node> nodes_;  // Before all that holds values.
  Events events_{0};
  Wires wires_;
  std::unique_ptr<Run> run_;
  std::vector<const Run*> unfinished_;
  const Task* rehearsed_ = nullptr;
  AreaBound area_;
  double deepest_seconds_ = 0;
  Report report_;
};

}  // namespace furl::sim
