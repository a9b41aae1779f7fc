// A real task, as policies and models see it.
#pragma once

#include <optional>

#include <furl/detail/task.hpp>

#include "model/work.hpp"
#include "sched/job.hpp"

namespace furl::core {

TaskView view_of(const detail::Task& task);

/// For a ready task, whether or not it has its data. Throws what the graph's formulas throw.
model::Work work_of(detail::Task& task);

/// One that any core can run.
class FrameJob : public sched::Job {
 public:
  FrameJob(sched::Dispatcher& dispatcher, detail::Task& task);

  [[nodiscard]] detail::Task& frame() const { return frame_; }
  [[nodiscard]] bool can_run_on(int /*worker*/) const override { return true; }
  void fail() override;

 private:
  [[nodiscard]] bool suits(const detail::ClassInfo& other, sched::Unit unit) const override;
  model::Prediction predict(const sched::Seat& seat) override;

  detail::Task& frame_;
  std::optional<model::Work> work_;
};

}  // namespace furl::core
