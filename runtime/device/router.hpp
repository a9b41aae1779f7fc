// Takes each ready task of a pool with CUDA bodies to where it is to run, and sees it through.
#pragma once

#include <atomic>
#include <deque>
#include <span>
#include <vector>

#include "core/worker.hpp"
#include "device/chores.hpp"
#include "device/copy_throttle.hpp"
#include "device/directory.hpp"
#include "device/pipeline.hpp"
#include "device/placer.hpp"

namespace furl::device {

/// Belongs to the thread that drives the GPUs, except where noted.
class Router {
 public:
  Router(core::Engine& engine, std::span<const Device> devices, Directory& directory);

  void route(detail::TaskList tasks);
  Chores& chores() { return chores_; }
  /// True if anything happened. Unless `may_stage`, no task gets memory on a GPU.
  bool advance(bool may_stage);

  /// The tasks that only wait for their turn.
  [[nodiscard]] Index backlog() const;
  [[nodiscard]] bool is_busy() const;

  // For any thread.
  /// True if tasks wait for the place that this one leaves.
  bool leave_host(detail::Task& task);
  [[nodiscard]] Index gpu_tasks_run() const { return gpu_tasks_.load(std::memory_order_relaxed); }

 private:
  void route(detail::Task* task);
  void place(detail::Task* task);
  Choices choices_for(detail::Task& task, std::span<const Use> uses);
  void note_too_large(const detail::Task& task, Index bytes);
  [[nodiscard]] int least_loaded(std::uint64_t gpus) const;
  void send(detail::Task* task, int gpu);
  bool send_placed();
  void to_cores(detail::Task* task);
  void finish(detail::Task* task);

  core::Engine& engine_;
  std::span<const Device> devices_;
  Directory& directory_;
  core::Worker worker_;
  std::deque<Pipeline> pipelines_;
  Placer placer_;
  CopyThrottle copiers_;
  Chores chores_{worker_};
  bool has_warned_of_size_ = false;
  std::atomic<Index> gpu_tasks_{0};  // Relaxed: the pool's end orders it.
};

}  // namespace furl::device
