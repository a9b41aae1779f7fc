// The cores and GPUs of one simulated rank, under the policies that a real one would have.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "sched/dispatcher.hpp"
#include "sim/events.hpp"
#include "sim/memories.hpp"
#include "sim/task.hpp"
#include "sim/timing.hpp"
#include "trace/recorder.hpp"

namespace furl::sim {

trace::Name name_of(const Task& task, trace::Recorder& recorder);
/// Of the task that a nested one is a part of.
trace::Name parent_of(const Task& task, trace::Recorder& recorder);

/// What a node needs of the simulation that it is a part of.
class Surroundings {
 public:
  /// Starts its nested graphs, and calls Node::finish_on_cores() after them.
  virtual void split(Task& task, int core) = 0;
  /// The task has run, and is no longer the node's.
  virtual void complete(Task& task, int core, bool ran_on_gpu) = 0;

 protected:
  ~Surroundings() = default;
};

class Node {
 public:
  struct Setting {
    const Machine& machine;
    const core::Configuration& configuration;
    const Timing& timing;
    Events& events;
    Surroundings& surroundings;
  };

  Node(const Setting& setting, trace::Recorder* recorder);

  Memories& memories() { return memories_; }
  [[nodiscard]] trace::Recorder* recorder() const { return recorder_; }

  /// `core` made it ready, or is 0.
  void take(Task& task, int core);
  void finish_on_cores(Task& task, int core);

 private:
  class Job;

  /// As in the runtime: the priority, and then whether some of its data was there when it came.
  using Urgency = std::pair<Index, Index>;

  struct Gpu {
    std::map<Urgency, Task*, std::greater<>> waiting;
    std::vector<std::pair<Task*, double>> staged;  ///< With the time at which its data is there.
    bool is_running = false;
    double wakes_at = -1;
    trace::Stream* track = nullptr;
  };

  void dispatch_soon(int core);
  void dispatch();
  void record(trace::Stream* track, Task& task, double start);
  void send_to_cores(Task& task);
  void queue_on_cores(Task& task, int core);
  void run_on_core(Task& task, int core);
  void send_to_gpu(Task& task, int gpu);
  bool stage(int gpu, std::map<Urgency, Task*>::iterator waiting);
  void advance(int gpu);
  void run_on_gpu(Task& task, int gpu);

  const Setting setting_;
  trace::Recorder* const recorder_;
  Memories memories_;
  std::optional<sched::Dispatcher> placer_;  ///< Where there are GPUs.
  sched::Dispatcher cores_;
  std::vector<Gpu> gpus_;
  std::map<const Run*, Index> queued_;  ///< On the cores.
  std::optional<int> first_to_ask_;     ///< Set while a dispatch is due.
  Index added_ = 0;
};

}  // namespace furl::sim
