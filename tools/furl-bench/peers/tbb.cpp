// The graph shapes as tasks of oneTBB, where the last input to arrive spawns a task. Its flow graph
// would first have to make a node for each.
// Usage: furl-bench-tbb SHAPE N THREADS [ITERATIONS [REPEATS]]
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/task_scheduler_observer.h>

#include <atomic>

#include "binding.hpp"
#include "command_line.hpp"
#include "time_shape.hpp"

namespace furl::bench {
namespace {

template <typename Graph>
class Run {
 public:
  explicit Run(Job<Graph>& job) : job_(job), arrived_(has_joins ? job.tasks : 0) {}

  void finish() {
    // Tasks that pile up would leave the cache.
    constexpr int window = 256;
    int roots = 0;
    job_.graph.for_each_root([&](Key task) {
      spawn(task);
      if (++roots % window == 0) group_.wait();
    });
    group_.wait();
  }

 private:
  static constexpr bool has_joins = requires(Graph graph) { graph.inputs(Key{}); };

  void spawn(Key task) {
    group_.run([this, task] {
      job_.run(task);
      job_.graph.for_each_successor(task, [this](Key next) {
        if (is_last_input(next)) spawn(next);
      });
    });
  }

  bool is_last_input([[maybe_unused]] Key task) {
    if constexpr (has_joins) {
      // Each input releases what it wrote, and the last acquires it all.
      const int before = arrived_[job_.graph.number(task)].fetch_add(1, std::memory_order_acq_rel);
      return before + 1 == job_.graph.inputs(task);
    }
    return true;
  }

  Job<Graph>& job_;
  std::vector<std::atomic<int>> arrived_;
  tbb::task_group group_;
};

class Binder : tbb::task_scheduler_observer {
 public:
  Binder(tbb::task_arena& arena, std::vector<cpu_set_t> places)
      : task_scheduler_observer(arena), places_(std::move(places)) {
    observe(true);
  }
  ~Binder() override { observe(false); }

 private:
  void on_scheduler_entry(bool /*is_worker*/) override {
    thread_local int bound_to = -1;
    const int slot = tbb::this_task_arena::current_thread_index();
    if (std::exchange(bound_to, slot) != slot) bind_this_thread(places_[slot]);
  }

  std::vector<cpu_set_t> places_;
};

Figures tbb_shape(const ShapeTrial& trial) {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, trial.threads);
  tbb::task_arena arena(trial.threads);
  const Binder binder(arena, places_of_workers({.threads = trial.threads}));
  return arena.execute([&] {
    return time_shape(trial, [](auto& job) { return seconds_of([&] { Run(job).finish(); }); });
  });
}

}  // namespace
}  // namespace furl::bench

int main(int argc, char** argv) {
  using namespace furl::bench;
  return exit_status_of([&] {
    print_figures(tbb_shape(Words({argv + 1, argv + argc}).shape_trial()));
  });
}
