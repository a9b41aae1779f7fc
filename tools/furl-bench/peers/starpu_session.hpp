// StarPU on the cores alone, running a graph of graphs.hpp.
#pragma once

#include <starpu.h>

#include <cstring>
#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include "graphs.hpp"
#include "probes.hpp"

namespace furl::bench {

class StarpuSession {
 public:
  static constexpr int all_cores = -1;

  /// STARPU_SCHED chooses the scheduler. The calling thread is not one of the `workers`.
  explicit StarpuSession(int workers) {
    starpu_conf settings;
    starpu_conf_init(&settings);
    settings.ncpus = workers;
    settings.ncuda = 0;
    settings.nopencl = 0;
    require(starpu_init(&settings), "start");
  }
  StarpuSession(const StarpuSession&) = delete;
  StarpuSession& operator=(const StarpuSession&) = delete;
  ~StarpuSession() { starpu_shutdown(); }

  /// Runs `job.run(task)` for each task of `graph`, and returns the time for that. Since all
  /// workers share one memory, StarPU is only told of the order, and has no data to manage.
  template <typename Graph, typename Job, typename Priority>
  double time(const Graph& graph, Job& job, Priority priority) {
    starpu_codelet codelet;
    starpu_codelet_init(&codelet);
    codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
    codelet.cpu_funcs[0] = [](void** /*buffers*/, void* argument) {
      const auto& call = *static_cast<Call<Job>*>(argument);
      call.job->run(call.task);
    };
    std::vector<starpu_data_handle_t> handles(graph.cell_count());
    for (starpu_data_handle_t& handle : handles) starpu_void_data_register(&handle);
    std::deque<Call<Job>> calls;
    const double seconds = seconds_of([&] {
      graph.for_each_task([&](Key key) {
        starpu_task* const task = task_on(graph.cells(key), handles);
        task->cl = &codelet;
        task->cl_arg = &calls.emplace_back(Call<Job>{&job, key});
        task->priority = priority(key);
        require(starpu_task_submit(task), "take a task");
      });
      require(starpu_task_wait_for_all(), "wait");
    });
    for (starpu_data_handle_t handle : handles) starpu_data_unregister(handle);
    return seconds;
  }

 private:
  template <typename Job>
  struct Call {
    Job* job;
    Key task;
  };

  static void require(int status, const std::string& action) {
    if (status == 0) return;
    throw std::runtime_error("StarPU cannot " + action + ": " + std::strerror(-status));
  }

  static starpu_task* task_on(const Cells& cells,
                              const std::vector<starpu_data_handle_t>& handles) {
    starpu_task* const task = starpu_task_create();
    const auto add = [&](Index cell, starpu_data_access_mode mode) {
      task->handles[task->nbuffers] = handles[cell];
      task->modes[task->nbuffers++] = mode;
    };
    for (int r = 0; r < cells.reads; ++r) add(cells.read[r], STARPU_R);
    if (cells.written != Cells::none) add(cells.written, STARPU_RW);
    return task;
  }
};

}  // namespace furl::bench
