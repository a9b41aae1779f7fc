#include "core/frame_job.hpp"

#include <algorithm>
#include <vector>

#include "core/engine.hpp"
#include "core/worker.hpp"

namespace furl::core {

using detail::Task;

TaskView view_of(const Task& task) {
  return {static_cast<int>(task.type - task.type->pool->classes.data()),
          {task.key(), static_cast<std::size_t>(task.type->info->parameters)}};
}

model::Work work_of(Task& task) {
  const detail::Graph& graph = task.type->pool->graph;
  std::vector<detail::Extent> extents;
  for (const detail::Handle& slot : task.slots()) {
    extents.push_back(slot ? slot->extent : detail::Extent{});
  }
  if (std::ranges::count(extents, detail::Extent{}) > 0) {
    ask(graph, view_of(task), Question::inputs,
        {.element = [&](const Use& use) { extents[use.flow] = use.extent(use); },
         .made =
             [&](int flow, bool is_new, const detail::Extent& extent) {
               if (is_new) extents[flow] = extent;
             },
         .wants_sizes = true});
  }
  return model::describe(graph, view_of(task), extents);
}

FrameJob::FrameJob(sched::Dispatcher& dispatcher, Task& task)
    : Job(dispatcher, task.type->pool->graph, view_of(task), task.priority), frame_(task) {}

void FrameJob::fail() { Worker::fail(frame_); }

bool FrameJob::suits(const detail::ClassInfo& other, sched::Unit unit) const {
  if (other.steps == nullptr) return unit != sched::Unit::gpu;
  return unit == sched::Unit::gpu ? other.steps->cuda_body != nullptr
                                  : other.steps->cpu_body != nullptr;
}

model::Prediction FrameJob::predict(const sched::Seat& seat) {
  if (frame_.missing == Task::executed || frame_.missing == Task::resumed) return {0, true};
  if (!work_) work_ = work_of(frame_);
  const bool is_gpu = seat.unit == sched::Unit::gpu;
  if (const double given = is_gpu ? work_->costs.gpu_seconds : work_->costs.core_seconds;
      given >= 0) {
    return {seat.unit == sched::Unit::all_cores ? given / roster().cores : given, true};
  }
  const double guess = work_->guess(seat.nominal_gflops);
  model::Prediction prediction = frame_.type->pool->engine.models()
                                     .predict(*work_, roster().architectures[seat.architecture])
                                     .value_or(model::Prediction{guess});
  // One slow start must not keep an architecture from ever being tried again.
  constexpr double samples_trusted = 4;
  if (prediction.samples < samples_trusted)
    prediction.seconds = std::min(prediction.seconds, guess);
  return prediction;
}

}  // namespace furl::core
