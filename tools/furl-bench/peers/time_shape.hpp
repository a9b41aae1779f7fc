// Times a graph shape on a peer, and checks that all of it ran.
#pragma once

#include <deque>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "column_graphs.hpp"
#include "probes.hpp"

namespace furl::bench {

/// Counts the tasks of the process. Each thread has a counter, so that counting shares nothing.
class TaskCount {
 public:
  static void add() {
    thread_local Index& own = new_counter();
    ++own;
  }

  /// Only while no task runs.
  static Index take() {
    Index sum = 0;
    for (Counter& counter : counters) sum += std::exchange(counter.tasks, 0);
    return sum;
  }

 private:
  struct alignas(64) Counter {
    Index tasks;
  };

  static Index& new_counter() {
    const std::lock_guard guard(lock);
    return counters.emplace_back().tasks;
  }

  static inline std::mutex lock;
  static inline std::deque<Counter> counters;
};

template <typename Graph>
struct Job {
  Graph graph;
  Index iterations;
  Index tasks;

  void run(Key task) {
    keep_busy(iterations);
    graph.run(task);
    TaskCount::add();
  }
};

/// `time(job)` calls `job.run()` for each task of `job.graph`, and returns how long that took.
template <typename F>
Figures time_shape(const ShapeTrial& trial, F time) {
  const std::string& shape = trial.shape;
  const Index tasks = tasks_in(shape, trial.n);
  const auto n = static_cast<int>(trial.n);
  const auto run = [&]<typename Graph>(Graph graph) {
    Job<Graph> job{std::move(graph), trial.iterations, tasks};
    const double seconds = time(job);
    if (TaskCount::take() == tasks && job.graph.is_right()) return seconds;
    throw std::runtime_error("a peer's result of " + shape + " is wrong");
  };
  const double seconds = warm_median_of(trial.repeats, [&] {
    if (shape == "chain") return run(Chain(n));
    if (shape == "independent") return run(Independent(n));
    if (shape == "stencil") return run(Exchange<stencil_width, 1>(n));
    if (shape == "cholesky_shape") return run(CholeskyShape(n));
    if (shape == "metg_stencil") return run(Pattern<Exchange<pattern_width, 1>>(shape, n));
    if (shape == "metg_fft") return run(Pattern<Exchange<pattern_width, pattern_levels>>(shape, n));
    return run(Pattern<Tree>(shape, n));
  });
  return {{"seconds", seconds}};
}

}  // namespace furl::bench
