// The graph shapes as OpenMP tasks with `depend`.
// Usage: furl-bench-openmp WINDOW SHAPE N THREADS [ITERATIONS [REPEATS]]
#include "command_line.hpp"
#include "time_shape.hpp"

namespace furl::bench {
namespace {

template <typename Graph>
void insert(Job<Graph>* job, Key task, [[maybe_unused]] char* data) {
  const Cells cells = job->graph.cells(task);
  [[maybe_unused]] const Index written = cells.written;
  [[maybe_unused]] const Index* const read = cells.read.data();
  // clang-format off
  if (written == Cells::none) {
#pragma omp task depend(iterator(r = 0 : cells.reads), in : data[read[r]])
    job->run(task);
  } else {
#pragma omp task depend(iterator(r = 0 : cells.reads), in : data[read[r]]) \
                 depend(inout : data[written])
    job->run(task);
  }
  // clang-format on
}

// GCC's runtime slows down without bound as dependent tasks pile up, so it is given a window.
template <typename Graph>
void insert_all(Job<Graph>& job, int window) {
  std::vector<char> data(job.graph.cell_count());
  int waiting = 0;
  job.graph.for_each_task([&](Key task) {
    insert(&job, task, data.data());
    if (++waiting < window) return;
    waiting = 0;
#pragma omp taskwait
  });
#pragma omp taskwait
}

template <typename Graph>
void run_graph(Job<Graph>& job, int threads, int window) {
#pragma omp parallel num_threads(threads)
#pragma omp single
  insert_all(job, window);
}

Figures openmp_shape(Words words) {
  const int window = words.number("WINDOW", 1);
  const ShapeTrial trial = words.shape_trial();
  // Starts the threads, which is not timed for Furl either.
#pragma omp parallel num_threads(trial.threads)
  keep_busy(1);
  return time_shape(
      trial, [&](auto& job) { return seconds_of([&] { run_graph(job, trial.threads, window); }); });
}

}  // namespace
}  // namespace furl::bench

int main(int argc, char** argv) {
  using namespace furl::bench;
  return exit_status_of([&] { print_figures(openmp_shape(Words({argv + 1, argv + argc}))); });
}
