#include "device/placer.hpp"

#include "core/engine.hpp"
#include "core/nest.hpp"
#include "device/job.hpp"

namespace furl::device {
namespace {

using detail::Task;

// A GPU has a task for each stream in hand, and two more whose data is coming.
sched::Roster roster_of(const core::Engine& engine, std::span<const Device> devices) {
  sched::Roster roster(engine.threads());
  roster.insists_on_splitting = engine.configuration().splitting == Splitting::always;
  for (const Device& device : devices) {
    roster.add_gpu(device.info.name, device.info.peak_gflops,
                   engine.configuration().gpu_streams + 2, device.bus);
  }
  return roster;
}

}  // namespace

class Placer::Job final : public core::FrameJob {
 public:
  Job(Placer& placer, Task& task, const Choices& choices)
      : FrameJob(placer.dispatcher_, task),
        directory_(placer.directory_),
        choices_(choices),
        splits_(choices.cores && core::splits_among_idle_cores(task)),
        uses_(shared_uses_of(task)) {
    if (splits_ && choices.gpus != 0 && roster().gpus_outclass_cores()) choices_.cores = false;
  }

  [[nodiscard]] bool can_run_on(int worker) const override {
    const sched::Unit unit = roster().seats.at(worker).unit;
    if (unit == sched::Unit::gpu) return (choices_.gpus >> roster().gpu_of(worker) & 1) != 0;
    return choices_.cores && splits_ == (unit == sched::Unit::all_cores);
  }

 private:
  std::vector<sched::Operand> locate() override { return directory_.locate(uses_); }

  Directory& directory_;
  Choices choices_;
  bool splits_;
  std::vector<Use> uses_;
};

Placer::Placer(core::Engine& engine, std::span<const Device> devices, Directory& directory)
    : directory_(directory),
      dispatcher_(roster_of(engine, devices), engine.configuration().scheduler) {}

Placer::~Placer() = default;

void Placer::read_clock() { dispatcher_.set_time(trace::steady_seconds()); }

void Placer::push(Task& task, const Choices& choices) {
  const std::lock_guard lock(lock_);
  read_clock();
  Job& job = *(jobs_[&task] = std::make_unique<Job>(*this, task, choices));
  dispatcher_.push(job, 0);
}

std::vector<Placer::Placed> Placer::dispatch() {
  const std::lock_guard lock(lock_);
  std::vector<Placed> placed;
  if (dispatcher_.held() == 0) return placed;
  read_clock();
  dispatcher_.dispatch(0, [&](sched::Job& job, int worker) {
    placed.push_back({&static_cast<Job&>(job).frame(), dispatcher_.roster().gpu_of(worker)});
  });
  return placed;
}

bool Placer::finished(const Task& task) {
  const std::lock_guard lock(lock_);
  if (const auto job = jobs_.extract(&task)) {
    read_clock();
    dispatcher_.finished(*job.mapped());
  }
  return dispatcher_.held() > 0;
}

Index Placer::held() const {
  const std::lock_guard lock(lock_);
  return dispatcher_.held();
}

}  // namespace furl::device
