#include "device/router.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/nest.hpp"
#include "device/choice.hpp"
#include "device/job.hpp"

namespace furl::device {
namespace {

using detail::Task;

// Nominal, like GpuInfo::peak_gflops: two AVX2 units at 2 GHz. A place that is slower than we think
// keeps its tasks longer, and so gets fewer.
constexpr Index core_gflops = 32;

// In that GPU's pool.
Index bytes_of(std::span<const Use> uses, int gpu) {
  Index bytes = 0;
  for (const Use& use : uses) {
    if (use.datum->resident_on != gpu) bytes += Arena::rounded(use.datum->extent.bytes());
  }
  return bytes;
}

bool has_resident(std::span<const Use> uses) {
  return std::ranges::any_of(uses, [](const Use& use) { return use.datum->is_resident(); });
}

}  // namespace

Router::Router(core::Engine& engine, std::span<const Device> devices, Directory& directory)
    : engine_(engine),
      devices_(devices),
      directory_(directory),
      worker_(engine, 0),
      copiers_(engine.threads() + 2 * std::ssize(devices) * engine.configuration().gpu_streams) {
  for (int i = 0; i < std::ssize(devices); ++i) {
    pipelines_.emplace_back(i, *devices[i].gpu, engine.configuration().gpu_streams, directory);
  }
}

// The most urgent go first, so that what spills over to the slow cores is what can wait.
void Router::route(detail::TaskList tasks) {
  std::vector<Task*> sorted;
  while (!tasks.empty()) sorted.push_back(tasks.take_first());
  std::ranges::stable_sort(sorted, std::greater{}, &Task::priority);
  for (Task* const task : sorted) route(task);
}

void Router::route(Task* task) {
  if (!copiers_.postpone(task)) place(task);
}

void Router::place(Task* task) {
  if (!worker_.acquire(task)) return copiers_.forget(task);
  std::vector<Use> uses = uses_of(*task);
  // NEW data must get its memory somewhere.
  if (steps_of(*task).only_forwards && shared_uses_of(*task).size() == uses.size()) {
    return finish(task);
  }
  int gpu = no_gpu;
  try {
    gpu = choose_gpu(*task, uses);
  } catch (...) {
    core::Worker::fail(*task);
    copiers_.forget(task);
    return worker_.abandon(task);
  }
  gpu == no_gpu ? to_cores(task) : pipelines_[gpu].add(task, std::move(uses));
}

int Router::choose_gpu(Task& task, std::span<const Use> uses) {
  const detail::Steps& steps = steps_of(task);
  if (steps.cuda_body == nullptr) return no_gpu;
  std::vector<int> gpus;
  for (int gpu = 0; gpu < std::ssize(devices_); ++gpu) {
    if (bytes_of(uses, gpu) <= devices_[gpu].pool_bytes) gpus.push_back(gpu);
  }
  if (gpus.empty()) {
    note_too_large(task, bytes_of(uses, 0));
    return no_gpu;
  }
  const Index named = steps.device != nullptr ? steps.device(graph_of(task), task) : -1;
  if (named >= 0) {
    const auto gpu = static_cast<int>(named % std::ssize(devices_));
    if (std::ranges::count(gpus, gpu) > 0) return gpu;
  }
  if (pool_of(task).nest != nullptr && steps.cpu_body != nullptr) return no_gpu;
  return balance(task, uses, gpus);
}

void Router::note_too_large(const Task& task, Index bytes) {
  const Index most = std::ranges::max_element(devices_, {}, &Device::pool_bytes)->pool_bytes;
  const std::string sizes =
      fmt::format("tiles take {} bytes, the largest GPU pool has {}", bytes, most);
  if (steps_of(task).cpu_body == nullptr) throw Error("its " + sizes + ", and it has no CPU body");
  if (std::exchange(has_warned_of_size_, true)) return;
  fmt::print(stderr, "furl: warning: {}'s {}, so it and tasks like it run on cores\n",
             core::task_name(*task.type->info, task.key()), sizes);
}

// A tile that is written again and again stays where it is, since moving it costs about as much as
// a task.
int Router::balance(Task& task, std::span<const Use> uses, std::span<const int> gpus) {
  std::vector<Candidate> candidates;
  for (const int gpu : gpus) {
    const Directory::Presence present = directory_.presence(gpu, uses);
    if (present.has_written) return gpu;
    candidates.push_back(
        {pipelines_[gpu].tasks(), devices_[gpu].info.peak_gflops, present.has_read});
  }
  if (steps_of(task).cpu_body != nullptr && !engine_.configuration().gpu_only &&
      !has_resident(uses)) {
    // A task that cannot be split takes one core as long as one on each would take them all.
    const Index ahead = tasks_on_cores_.load(std::memory_order_relaxed);
    const Index cores = engine_.threads();
    candidates.push_back({core::may_split(task) ? ahead : ahead + cores - 1, cores * core_gflops});
  }
  const std::size_t best = choose(candidates);
  return best < gpus.size() ? gpus[best] : no_gpu;
}

void Router::to_cores(Task* task) {
  tasks_on_cores_.fetch_add(1, std::memory_order_relaxed);
  add(task->priority, [this, task, uses = shared_uses_of(*task)](core::Worker& worker) {
    if (pool_of(*task).has_failed()) {
      tasks_on_cores_.fetch_sub(1, std::memory_order_relaxed);
      copiers_.forget(task);
      worker.abandon(task);
      return true;
    }
    if (!directory_.try_claim_host(uses, pool_of(*task))) return false;
    worker.pass_to_cores(task);
    return true;
  });
}

void Router::leave_host(Task& task) {
  std::vector<Use> uses = uses_of(task);
  std::erase_if(uses, [](const Use& use) { return !data::may_be_on_a_gpu(*use.datum); });
  directory_.release_host(uses);
  copiers_.forget(&task);
  tasks_on_cores_.fetch_sub(1, std::memory_order_relaxed);
}

// A collection's own tile can go home at leisure. Other data must be there to be copied into one.
void Router::finish(Task* task) {
  const detail::Steps& steps = steps_of(*task);
  copiers_.forget(task);
  if (pool_of(*task).has_failed()) return worker_.abandon(task);
  if (pool_of(*task).nest == nullptr && !steps.only_forwards)
    gpu_tasks_.fetch_add(1, std::memory_order_relaxed);
  std::vector<detail::Datum*> stored;
  try {
    for (int flow = 0; steps.stores != nullptr && flow < std::ssize(task->slots()); ++flow) {
      detail::Datum* const datum = task->slots()[flow].get();
      if (datum == nullptr || !steps.stores(graph_of(*task), *task, flow)) continue;
      datum->is_element ? directory_.write_back_soon(*datum) : stored.push_back(datum);
    }
  } catch (...) {
    core::Worker::fail(*task);
  }
  add(task->priority, [this, task, stored = std::move(stored)](core::Worker& worker) {
    bool has_all = true;
    for (detail::Datum* const datum : stored) has_all &= directory_.try_bring_to_host(*datum);
    if (has_all) worker.release(task);
    return has_all;
  });
}

void Router::add(Index priority, Errand errand) {
  if (!errand(worker_)) errands_.emplace(priority, std::move(errand));
}

// Errands wait for tasks and transfers, never for each other, so the later ones can be left alone.
bool Router::run_errands() {
  constexpr int most_refusals = 64;
  bool any = false;
  int refusals = 0;
  for (auto errand = errands_.begin(); errand != errands_.end() && refusals < most_refusals;) {
    const bool is_done = errand->second(worker_);
    errand = is_done ? errands_.erase(errand) : std::next(errand);
    refusals += is_done ? 0 : 1;
    any |= is_done;
  }
  return any;
}

bool Router::advance(bool may_stage) {
  bool any = directory_.poll();
  for (Pipeline& pipeline : pipelines_) {
    for (detail::TaskList done = pipeline.take_finished(); !done.empty(); any = true) {
      finish(done.take_first());
    }
  }
  any |= run_errands();
  any |= std::erase_if(aside_, [&](const Errand& errand) { return errand(worker_); }) > 0;
  for (; Task* const task = copiers_.take_next(); any = true) place(task);
  for (Pipeline& pipeline : pipelines_) {
    any |= pipeline.advance(may_stage);
    for (detail::TaskList back = pipeline.take_returned(); !back.empty();) place(back.take_first());
  }
  directory_.write_back_early();
  worker_.leave();
  if (worker_.take_sent()) engine_.network().progress(0);
  return any;
}

Index Router::backlog() const {
  Index tasks = copiers_.postponed();
  for (const Pipeline& pipeline : pipelines_) tasks += pipeline.tasks();
  return tasks;
}

bool Router::is_busy() const {
  return !errands_.empty() || !aside_.empty() || copiers_.postponed() > 0 ||
         std::ranges::any_of(pipelines_, [](const Pipeline& gpu) { return gpu.tasks() > 0; });
}

}  // namespace furl::device
