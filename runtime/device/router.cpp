#include "device/router.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "device/job.hpp"

namespace furl::device {
namespace {

using detail::Task;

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
      placer_(engine, devices, directory),
      copiers_(engine.threads() + 2 * std::ssize(devices) * engine.configuration().gpu_streams) {
  for (int i = 0; i < std::ssize(devices); ++i) {
    pipelines_.emplace_back(i, *devices[i].gpu, engine.configuration().gpu_streams, directory);
    if (engine.recorder() == nullptr && !engine.measures(true)) continue;
    pipelines_.back().watch(
        {engine.recorder(), i, devices[i].info.name, engine.configuration().gpu_streams});
  }
  if (engine.recorder() != nullptr) directory.record_on(*engine.recorder());
}

// The most urgent go first, so that what spills over to the slow cores is what can wait.
void Router::route(detail::TaskList tasks) {
  std::vector<Task*> sorted;
  while (!tasks.empty()) sorted.push_back(tasks.take_first());
  std::ranges::stable_sort(sorted, std::greater{}, &Task::priority);
  for (Task* const task : sorted) route(task);
  send_placed();
}

void Router::route(Task* task) {
  if (!copiers_.postpone(task)) place(task);
}

void Router::place(Task* task) {
  if (!worker_.acquire(task)) return copiers_.forget(task);
  std::vector<Use> uses = uses_of(*task);
  // NEW data must get its memory somewhere.
  if (task->type->info->only_forwards && shared_uses_of(*task).size() == uses.size()) {
    return finish(task);
  }
  Choices choices;
  try {
    choices = choices_for(*task, uses);
  } catch (...) {
    core::Worker::fail(*task);
    copiers_.forget(task);
    return worker_.abandon(task);
  }
  if (pool_of(*task).nest == nullptr) return placer_.push(*task, choices);
  // The policy has placed its parent, and tasks that wait for that may fill every worker's hands.
  send(task, choices.cores ? no_gpu : least_loaded(choices.gpus));
}

Choices Router::choices_for(Task& task, std::span<const Use> uses) {
  const detail::Steps& steps = steps_of(task);
  if (steps.cuda_body == nullptr) return {.cores = true};
  std::uint64_t gpus = 0;
  for (int gpu = 0; gpu < std::ssize(devices_); ++gpu) {
    if (bytes_of(uses, gpu) <= devices_[gpu].pool_bytes) gpus |= std::uint64_t{1} << gpu;
  }
  if (gpus == 0) {
    note_too_large(task, bytes_of(uses, 0));
    return {.cores = true};
  }
  const auto only = [&](Index gpu) { return gpus & std::uint64_t{1} << gpu; };
  const Index named = steps.device != nullptr ? steps.device(graph_of(task), task) : -1;
  if (named >= 0 && only(named % std::ssize(devices_)) != 0) {
    return {only(named % std::ssize(devices_))};
  }
  if (pool_of(task).nest != nullptr) return {gpus, steps.cpu_body != nullptr};
  // What it writes would have to come back there.
  for (const auto& [datum, writes] : uses) {
    if (writes && datum->is_resident() && only(datum->resident_on) != 0) {
      return {only(datum->resident_on)};
    }
  }
  return {gpus,
          steps.cpu_body != nullptr && !engine_.configuration().gpu_only && !has_resident(uses)};
}

int Router::least_loaded(std::uint64_t gpus) const {
  int best = no_gpu;
  for (int gpu = 0; gpu < std::ssize(pipelines_); ++gpu) {
    if ((gpus >> gpu & 1) == 0) continue;
    if (best == no_gpu || pipelines_[gpu].tasks() < pipelines_[best].tasks()) best = gpu;
  }
  return best;
}

void Router::send(Task* task, int gpu) {
  gpu == no_gpu ? to_cores(task) : pipelines_[gpu].add(task, uses_of(*task));
}

bool Router::send_placed() {
  const std::vector<Placer::Placed> placed = placer_.dispatch();
  for (const auto& [task, gpu] : placed) send(task, gpu);
  return !placed.empty();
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

void Router::to_cores(Task* task) {
  chores_.add(task->priority, [this, task, uses = shared_uses_of(*task)](core::Worker& worker) {
    if (pool_of(*task).has_failed()) {
      placer_.finished(*task);
      copiers_.forget(task);
      worker.abandon(task);
      return true;
    }
    if (!directory_.try_claim_host(uses, pool_of(*task))) return false;
    worker.pass_to_cores(task);
    return true;
  });
}

bool Router::leave_host(Task& task) {
  std::vector<Use> uses = uses_of(task);
  std::erase_if(uses, [](const Use& use) { return !data::may_be_on_a_gpu(*use.datum); });
  directory_.release_host(uses);
  copiers_.forget(&task);
  return placer_.finished(task);
}

// A collection's own tile can go home at leisure. Other data must be there to be copied into one.
void Router::finish(Task* task) {
  const detail::Steps& steps = steps_of(*task);
  copiers_.forget(task);
  if (pool_of(*task).has_failed()) return worker_.abandon(task);
  if (pool_of(*task).nest == nullptr && !task->type->info->only_forwards)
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
  chores_.add(task->priority, [this, task, stored = std::move(stored)](core::Worker& worker) {
    bool has_all = true;
    for (detail::Datum* const datum : stored) has_all &= directory_.try_bring_to_host(*datum);
    if (has_all) worker.release(task);
    return has_all;
  });
}

bool Router::advance(bool may_stage) {
  bool any = directory_.poll();
  for (Pipeline& pipeline : pipelines_) {
    for (detail::TaskList done = pipeline.take_finished(); !done.empty(); any = true) {
      placer_.finished(*done.first);
      finish(done.take_first());
    }
  }
  any |= chores_.try_again();
  for (; Task* const task = copiers_.take_next(); any = true) place(task);
  any |= send_placed();
  for (Pipeline& pipeline : pipelines_) {
    any |= pipeline.advance(may_stage);
    for (detail::TaskList back = pipeline.take_returned(); !back.empty(); any = true) {
      placer_.finished(*back.first);
      place(back.take_first());
    }
  }
  directory_.write_back_early();
  worker_.leave();
  if (worker_.take_sent()) engine_.network().progress(0);
  return any;
}

Index Router::backlog() const {
  Index tasks = copiers_.postponed() + placer_.held();
  for (const Pipeline& pipeline : pipelines_) tasks += pipeline.tasks();
  return tasks;
}

bool Router::is_busy() const {
  return !chores_.empty() || copiers_.postponed() > 0 || placer_.held() > 0 ||
         std::ranges::any_of(pipelines_, [](const Pipeline& gpu) { return gpu.tasks() > 0; });
}

}  // namespace furl::device
