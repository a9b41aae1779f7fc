#include "sim/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <furl/error.hpp>

namespace furl::sim {
namespace {

Index entries_in(const detail::Extent& extent) { return extent.rows * extent.columns; }

// Of a square with as many entries as the largest tile that the task writes, or else reads.
double side_of(const Task& task) {
  std::pair<bool, Index> largest{false, 0};
  for (const auto& [value, writes] : task.accesses) {
    largest = std::max(largest, {writes, entries_in(value->extent)});
  }
  return std::sqrt(static_cast<double>(largest.second));
}

Index bytes_of(const Task& task) {
  Index bytes = 0;
  for (const Access& access : task.accesses) bytes += access.value->extent.bytes();
  return bytes;
}

// As in the runtime, where a graph that runs itself would otherwise never end.
bool is_getting_smaller(const Task& task) {
  for (const Task* outer = task.run.parent; outer != nullptr; outer = outer->run.parent) {
    if (&outer->info() == &task.info()) return bytes_of(task) < bytes_of(*outer);
  }
  return true;
}

bool names_kernel(const Architecture& architecture, const char* kernel) {
  return architecture.gflops.contains(kernel) || architecture.seconds.contains(kernel);
}

}  // namespace

Timing::Timing(const Machine& machine, const core::Configuration& configuration, Rehearse rehearse)
    : machine_(machine), configuration_(configuration), rehearse_(std::move(rehearse)) {
  if (machine.cpu.models || machine.gpu.models) {
    models_ = std::make_unique<model::Models>(model::models_path());
  }
}

std::optional<double> Timing::seconds_on(const Architecture& architecture, const Task& task,
                                         const model::Work& work, double given) {
  const char* const kernel = task.info().kernel;
  if (const auto time = architecture.seconds.find(kernel); time != architecture.seconds.end()) {
    return time->second;
  }
  const auto rates = architecture.gflops.find(kernel);
  if (rates != architecture.gflops.end() && work.costs.flops >= 0) {
    return work.costs.flops / (1e9 * rates->second.at(side_of(task)));
  }
  if (architecture.models) {
    if (const auto known = models_->predict(work, *architecture.models)) return known->seconds;
  }
  return given >= 0 ? std::optional(given) : std::nullopt;
}

bool Timing::suits(const detail::ClassInfo& info, sched::Unit unit) const {
  if (unit != sched::Unit::gpu) return true;
  return names_kernel(machine_.gpu, info.kernel) ||
         (info.steps != nullptr && info.steps->cuda_body != nullptr);
}

bool Timing::may_split(const Task& task) const {
  const detail::Steps* const steps = task.info().steps;
  if (steps == nullptr || steps->recursive_body == nullptr) return false;
  if (configuration_.splitting == Splitting::never) return false;
  if (configuration_.splitting == Splitting::when_idle && machine_.cpu.workers == 1) return false;
  return is_getting_smaller(task) && std::ranges::any_of(task.accesses, [&](const Access& access) {
           const detail::Extent& extent = access.value->extent;
           return std::max(extent.rows, extent.columns) > configuration_.inner_tile;
         });
}

void Timing::refuse(const Task& task) const {
  const detail::ClassInfo& info = task.info();
  if (machine_.cpu.models && info.steps != nullptr &&
      info.steps->parallelism != detail::Parallelism::none) {
    throw Error("a parallel body is simulated on one core, and has not been measured on one");
  }
  if (machine_.cpu.models) {
    throw Error("its kernel has not been measured here; run it once with FURL_CALIBRATE=1");
  }
  if (bytes_of(task) > machine_.gpu_memory_bytes && names_kernel(machine_.gpu, info.kernel)) {
    throw Error(fmt::format("its {} bytes fit no GPU of {}, whose cores have no rate for '{}'",
                            bytes_of(task), machine_.name, info.kernel));
  }
  if (names_kernel(machine_.cpu, info.kernel) || names_kernel(machine_.gpu, info.kernel)) {
    throw Error(fmt::format("{} has a rate for '{}', which needs 'flops' in the .jdf and a worker",
                            machine_.name, info.kernel));
  }
  throw Error(fmt::format("{} has neither \"gflops\" nor \"seconds\" for its kernel, '{}'",
                          machine_.name, info.kernel));
}

Durations Timing::of(const Task& task) {
  const model::Work work = model::describe(task.run.graph, task.id, task.extents());
  Durations durations{.on_core = seconds_on(machine_.cpu, task, work, work.costs.core_seconds),
                      .on_gpu{},
                      .split{},
                      .flops = std::max(work.costs.flops, 0.0)};
  const bool fits = bytes_of(task) <= machine_.gpu_memory_bytes;
  if (machine_.gpu.workers > 0 && task.run.parent == nullptr && fits) {
    durations.on_gpu = seconds_on(machine_.gpu, task, work, work.costs.gpu_seconds);
  }
  if (durations.on_gpu && configuration_.gpu_only) durations.on_core.reset();
  if (!durations.on_core && !durations.on_gpu) {
    const bool is_free =
        work.costs.flops == 0 || (task.info().only_forwards && work.costs.flops < 0);
    if (!is_free) refuse(task);
    durations.on_core = 0;
  }
  if (!durations.on_core || !may_split(task)) return durations;
  const std::pair kind(&task.info(), work.shape);
  if (!splits_.contains(kind)) splits_.emplace(kind, rehearse_(task));
  durations.split = splits_.at(kind);
  return durations;
}

}  // namespace furl::sim
