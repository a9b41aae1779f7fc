#include "sim/node.hpp"

#include <algorithm>
#include <cmath>

namespace furl::sim {
namespace {

// The tasks that have room on a GPU: one runs, and the others' data is coming.
Index depth_of_gpus(const Machine& machine) { return machine.bus ? 4 : 1; }

// For the policy that knows no models: the best rate of any kernel.
double peak_of(const Architecture& architecture) {
  double peak = 0;
  for (const auto& [kernel, rates] : architecture.gflops) {
    for (const auto& [side, rate] : rates.by_side) peak = std::max(peak, rate);
  }
  return peak;
}

sched::Roster roster_of(const Machine& machine, Splitting splitting) {
  const bool has_rates = peak_of(machine.cpu) > 0 && peak_of(machine.gpu) > 0;
  sched::Roster roster(machine.cpu.workers);
  roster.insists_on_splitting = splitting == Splitting::always;
  const auto core = static_cast<double>(roster.seats.front().nominal_gflops);
  const double ratio = has_rates ? std::min(peak_of(machine.gpu) / peak_of(machine.cpu), 1e6) : 100;
  const model::Link bus = machine.bus.value_or(model::Link{});
  for (int gpu = 0; gpu < machine.gpu.workers; ++gpu) {
    roster.add_gpu("GPU", std::max<Index>(std::llround(core * ratio), 1), depth_of_gpus(machine),
                   {bus, bus});
  }
  return roster;
}

bool is_all_on(const Task& task, int memory) {
  return std::ranges::all_of(task.accesses, [&](const Access& access) {
    return access.value->as_operand(false).is_in(memory);
  });
}

}  // namespace

trace::Name name_of(const Task& task, trace::Recorder& recorder) {
  return {recorder.label(*task.run.graph.info, task.info()), task.id.key};
}

trace::Name parent_of(const Task& task, trace::Recorder& recorder) {
  return task.run.parent != nullptr ? name_of(*task.run.parent, recorder) : trace::Name{};
}

class Node::Job final : public sched::Job {
 public:
  Job(sched::Dispatcher& dispatcher, Task& of, const Timing& timing)
      : sched::Job(dispatcher, of.run.graph, of.id, of.priority), task(of), timing_(timing) {}

  Task& task;

  [[nodiscard]] bool can_run_on(int worker) const override {
    const sched::Unit unit = roster().seats.at(worker).unit;
    if (unit == sched::Unit::gpu) return task.durations.on_gpu.has_value();
    const bool splits = roster().has_gpus() && task.durations.split;
    if (splits && task.durations.on_gpu && roster().gpus_outclass_cores()) return false;
    return task.durations.on_core && splits == (unit == sched::Unit::all_cores);
  }
  void fail() override { throw; }

 private:
  [[nodiscard]] bool suits(const detail::ClassInfo& other, sched::Unit unit) const override {
    return timing_.suits(other, unit);
  }

  model::Prediction predict(const sched::Seat& seat) override {
    const Durations& durations = task.durations;
    if (seat.unit == sched::Unit::all_cores && durations.split)
      return {durations.split->seconds, true};
    return {(seat.unit == sched::Unit::gpu ? durations.on_gpu : durations.on_core).value_or(0),
            true};
  }

  std::vector<sched::Operand> locate() override {
    std::vector<sched::Operand> operands;
    if (!roster().has_gpus()) return operands;
    for (const auto& [value, writes] : task.accesses) operands.push_back(value->as_operand(writes));
    return operands;
  }

  const Timing& timing_;
};

Node::Node(const Setting& setting, trace::Recorder* recorder)
    : setting_(setting),
      recorder_(recorder),
      memories_(setting.machine, setting.events, recorder),
      cores_(sched::Roster(setting.machine.cpu.workers), setting.configuration.scheduler),
      gpus_(setting.machine.gpu.workers) {
  const core::Configuration& configuration = setting.configuration;
  if (!gpus_.empty()) {
    placer_.emplace(roster_of(setting.machine, configuration.splitting), configuration.scheduler);
  }
  for (int gpu = 0; recorder != nullptr && gpu < std::ssize(gpus_); ++gpu) {
    gpus_[gpu].track = &recorder->gpu_stream(gpu, 0);
  }
}

void Node::take(Task& task, int core) {
  if (task.info().only_forwards && task.durations.shortest() == 0) {
    return setting_.events.at(
        0, [this, &task, core] { setting_.surroundings.complete(task, core, false); });
  }
  if (!placer_ || task.run.parent != nullptr) return queue_on_cores(task, core);
  task.placing = std::make_unique<Job>(*placer_, task, setting_.timing);
  placer_->set_time(setting_.events.now());
  placer_->push(*task.placing, 0);
  dispatch_soon(core);
}

// After all else that happens at this time, so that a policy sees all of a task's successors.
void Node::dispatch_soon(int core) {
  if (first_to_ask_) return;
  first_to_ask_ = core;
  setting_.events.at(0, [this] { dispatch(); });
}

void Node::dispatch() {
  const int first = std::exchange(first_to_ask_, std::nullopt).value_or(0);
  std::vector<std::pair<Task*, int>> given;
  const auto give = [&](sched::Job& job, int worker) {
    given.emplace_back(&static_cast<Job&>(job).task, worker);
  };
  cores_.set_time(setting_.events.now());
  cores_.dispatch(first, give);
  for (const auto& [task, core] : std::exchange(given, {})) run_on_core(*task, core);
  if (!placer_) return;
  placer_->set_time(setting_.events.now());
  placer_->dispatch(0, give);
  for (const auto& [task, worker] : given) {
    const int gpu = placer_->roster().gpu_of(worker);
    gpu < 0 ? send_to_cores(*task) : send_to_gpu(*task, gpu);
  }
  for (int gpu = 0; gpu < std::ssize(gpus_); ++gpu) advance(gpu);
}

void Node::record(trace::Stream* track, Task& task, double start) {
  if (track == nullptr) return;
  const trace::Ticks end = ticks_of(setting_.events.now());
  track->add({trace::Kind::task, name_of(task, *recorder_), parent_of(task, *recorder_),
              ticks_of(start), end, task.cause});
  task.cause = track->cause_at(end);
}

void Node::send_to_cores(Task& task) {
  double ready_at = 0;
  for (const Access& access : task.accesses) {
    ready_at = std::max(ready_at, memories_.bring_home(*access.value));
  }
  setting_.events.at(ready_at, [this, &task] { queue_on_cores(task, 0); });
}

void Node::queue_on_cores(Task& task, int core) {
  task.queueing = std::make_unique<Job>(cores_, task, setting_.timing);
  ++queued_[&task.run];
  cores_.set_time(setting_.events.now());
  cores_.push(*task.queueing, core);
  dispatch_soon(core);
}

void Node::run_on_core(Task& task, int core) {
  const Index queued = --queued_[&task.run];
  if (queued == 0) queued_.erase(&task.run);
  const bool splits =
      task.durations.split && (setting_.configuration.splitting == Splitting::always ||
                               queued < setting_.machine.cpu.workers);
  const double start = setting_.events.now();
  const double end = splits ? start : start + task.durations.on_core.value_or(0);
  setting_.events.at(end, [this, &task, core, start, splits] {
    record(recorder_ != nullptr ? &recorder_->worker(core) : nullptr, task, start);
    cores_.set_time(setting_.events.now());
    cores_.finished(*task.queueing);
    dispatch_soon(core);
    splits ? setting_.surroundings.split(task, core) : finish_on_cores(task, core);
  });
}

void Node::finish_on_cores(Task& task, int core) {
  for (const auto& [value, writes] : task.accesses) {
    if (writes) memories_.written_on_host(*value);
  }
  if (placer_ && task.placing) {
    placer_->set_time(setting_.events.now());
    placer_->finished(*task.placing);
    dispatch_soon(core);
  }
  setting_.surroundings.complete(task, core, false);
}

// As in device/pipeline.cpp, a task that has all its data is staged at once, whatever its priority.
void Node::send_to_gpu(Task& task, int gpu) {
  const bool has_some = std::ranges::any_of(task.accesses, [&](const Access& access) {
    return access.value->as_operand(false).is_in(1 + gpu);
  });
  ++added_;
  const auto waiting =
      gpus_[gpu].waiting.emplace(Urgency{task.priority, has_some ? added_ : -added_}, &task).first;
  if (setting_.machine.bus && is_all_on(task, 1 + gpu)) stage(gpu, waiting);
}

bool Node::stage(int gpu, std::map<Urgency, Task*>::iterator waiting) {
  const std::optional<double> ready_at = memories_.claim(gpu, waiting->second->accesses);
  if (!ready_at) return false;
  gpus_[gpu].staged.emplace_back(waiting->second, *ready_at);
  gpus_[gpu].waiting.erase(waiting);
  return true;
}

void Node::advance(int gpu) {
  Gpu& state = gpus_[gpu];
  const auto has_staged_enough = [&] {
    const Index priority = state.waiting.begin()->second->priority;
    const Index ahead = std::ranges::count_if(
        state.staged, [&](const auto& entry) { return entry.first->priority >= priority; });
    return ahead + (state.is_running ? 1 : 0) >= depth_of_gpus(setting_.machine);
  };
  while (!state.waiting.empty() && !has_staged_enough() && stage(gpu, state.waiting.begin())) {
  }
  if (state.is_running || state.staged.empty()) return;
  const double now = setting_.events.now();
  const auto next = std::ranges::min_element(state.staged, {}, [&](const auto& entry) {
    return std::pair(std::max(entry.second, now), -entry.first->priority);
  });
  const auto [task, ready_at] = *next;
  if (ready_at <= now) {
    state.staged.erase(next);
    run_on_gpu(*task, gpu);
  } else if (std::exchange(state.wakes_at, ready_at) != ready_at) {
    setting_.events.at(ready_at, [this, gpu] { advance(gpu); });
  }
}

void Node::run_on_gpu(Task& task, int gpu) {
  gpus_[gpu].is_running = true;
  const double start = setting_.events.now();
  setting_.events.at(start + task.durations.on_gpu.value_or(0), [this, &task, gpu, start] {
    gpus_[gpu].is_running = false;
    record(gpus_[gpu].track, task, start);
    memories_.release(gpu, task.accesses);
    if (placer_) {
      placer_->set_time(setting_.events.now());
      placer_->finished(*task.placing);
    }
    dispatch_soon(0);
    setting_.surroundings.complete(task, 0, true);
  });
}

}  // namespace furl::sim
