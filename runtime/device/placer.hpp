// Asks the policy where the tasks of pools with CUDA bodies are to run.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/frame_job.hpp"
#include "device/directory.hpp"
#include "sched/dispatcher.hpp"

namespace furl::device {

/// Where a task may run.
struct Choices {
  std::uint64_t gpus = 0;  ///< A bit for each.
  bool cores = false;
};

/// Any thread may call it.
class Placer {
 public:
  struct Placed {
    detail::Task* task;
    int gpu;  ///< Or no_gpu, for the cores.
  };

  Placer(core::Engine& engine, std::span<const Device> devices, Directory& directory);
  ~Placer();

  /// The task has its data, and some choice.
  void push(detail::Task& task, const Choices& choices);
  /// The tasks that are to go to their places now.
  std::vector<Placed> dispatch();
  /// For a task that has left its place, which need not be one of ours. True if others wait.
  bool finished(const detail::Task& task);
  /// The tasks that have no place yet.
  [[nodiscard]] Index held() const;

 private:
  class Job;

  void read_clock();

  Directory& directory_;
  mutable std::mutex lock_;  ///< Taken before the directory's, never after.
  sched::Dispatcher dispatcher_;
  std::unordered_map<const detail::Task*, std::unique_ptr<Job>> jobs_;
};

}  // namespace furl::device
