#include "sim/simulator.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/pool.hpp"
#include "sim/simulation.hpp"
#include "trace/trace_file.hpp"

namespace furl::sim {
namespace {

class PretendedNetwork final : public core::Network {
 public:
  explicit PretendedNetwork(int ranks) : ranks_(ranks) {}

  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int ranks() const override { return ranks_; }

  // Only meetings come here.
  void open(core::Pool& pool) override { pool.finish(pool.engine.guest(), std::nullopt); }

  core::Lane open_lane(core::Pool& announcement) override {
    if (ranks_ > 1) open(announcement);
    return Network::open_lane(announcement);
  }

  void all_reduce(std::span<std::byte> values, core::Combine combine) override {
    if (combine == core::Combine::sum_index) multiply<Index>(values);
    if (combine == core::Combine::sum_double) multiply<double>(values);
  }

 private:
  template <typename T>
  void multiply(std::span<std::byte> bytes) const {
    for (T& value : std::span(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T))) {
      value *= ranks_;
    }
  }

  int ranks_;
};

Machine configured_machine(const core::Configuration& configuration, int own_cores) {
  Machine machine = read_machine(configuration.simulate, own_cores);
  if (const char* const nodes = std::getenv(nodes_variable)) machine.nodes = std::atoi(nodes);
  machine.cpu.workers = configuration.threads.value_or(machine.cpu.workers);
  machine.gpu.workers = configuration.gpus.value_or(machine.gpu.workers);
  machine.gpu_memory_bytes = configuration.gpu_bytes.value_or(machine.gpu_memory_bytes);
  return machine;
}

}  // namespace

struct Simulator::Parts {
  Parts(const core::Configuration& settings, int own_cores)
      : configuration(settings),
        machine(configured_machine(settings, own_cores)),
        scheduler(sched::find_policy(settings.scheduler, machine.gpu.workers > 0).name),
        timing(machine, settings, [this](const Task& task) { return rehearse(task); }) {
    if (!settings.trace.empty()) {
      file.emplace(settings.trace);
      spool.emplace(trace::TraceFile::folder_of(settings.trace));
    }
    for (int node = 0; (spool || settings.stats) && node < machine.nodes; ++node) {
      recorders.emplace_back(spool ? &*spool : nullptr, machine.cpu.workers);
    }
    simulation.emplace(Simulation::Setting{machine, settings, timing, stand_in},
                       recorders.empty() ? nullptr : &recorders);
  }

  std::optional<Durations::Split> rehearse(const Task& task) {
    const Machine cores_alone{machine.name, machine.cpu};
    return Simulation({cores_alone, configuration, timing, stand_in}, nullptr)
        .rehearse(*context, task);
  }

  void report(const Report& found) {
    const auto format = std::getenv(json_variable) != nullptr ? as_json : as_text;
    fmt::print("{}", format(found, machine, scheduler));
    for (int node = 0; configuration.stats && node < machine.nodes; ++node) {
      fmt::print(stderr, "furl: simulated rank {}\n{}", node,
                 recorders[node].summary(found.seconds, 1e-9));
    }
    if (!file) return;
    trace::TraceFile::Addition addition(*file);
    for (int node = 0; node < machine.nodes; ++node) {
      recorders[node].write_json(node, file->first_track(), {},
                                 [&](std::string_view text) { addition.add(text); });
    }
    if (spool && spool->error() != 0)
      throw Error("there was no room for all of the trace's events");
    addition.commit();
  }

  const core::Configuration& configuration;
  const Machine machine;
  const std::string scheduler;
  Timing timing;
  StandIn stand_in;
  std::optional<trace::TraceFile> file;
  std::optional<trace::Spool> spool;
  std::deque<trace::Recorder> recorders;
  std::mutex lock;
  Context* context = nullptr;
  std::optional<Simulation> simulation;  ///< Gone after a failure.
};

Simulator::Simulator(const core::Configuration& configuration, int own_cores)
    : parts_(std::make_unique<Parts>(configuration, own_cores)) {}

Simulator::~Simulator() {
  if (!parts_->simulation || parts_->simulation->report().graphs == 0) return;
  const Report& found = parts_->simulation->report();
  if (const auto error = core::error_of([&] { parts_->report(found); })) {
    fmt::print(stderr, "furl: warning: {}\n", *error);
  }
}

int Simulator::cores() const { return parts_->machine.cpu.workers; }
int Simulator::gpus() const { return parts_->machine.gpu.workers; }

std::unique_ptr<core::Network> Simulator::pretended_network() const {
  return std::make_unique<PretendedNetwork>(parts_->machine.nodes);
}

void Simulator::run(Context& context, const detail::Graph& graph, Index priority) {
  const std::lock_guard lock(parts_->lock);
  std::optional<Simulation>& simulation = parts_->simulation;
  if (!simulation) throw Error("this simulation has failed before");
  parts_->context = &context;
  try {
    simulation->run(context, graph, priority);
  } catch (...) {
    simulation.reset();
    throw;
  }
}

}  // namespace furl::sim
