// The graph shapes as inserted tasks, from the description that OpenMP and StarPU get.
#include <furl/insert.hpp>
#include <furl/vector.hpp>

#include "peers/time_shape.hpp"

namespace furl::bench {
namespace {

template <typename Graph>
void insert(Inserter& tasks, Job<Graph>& job, Vector<char>& data, Key task) {
  const Cells cells = job.graph.cells(task);
  const auto with = [&](const auto&... reads) {
    const auto body = [&job, task](auto... /*tiles*/) { job.run(task); };
    if (cells.written == Cells::none) return tasks.insert("task", body, reads...);
    tasks.insert("task", body, reads..., read_write(data(cells.written)));
  };
  const auto input = [&](int i) { return read(data(cells.read.at(i))); };
  if (cells.reads == 0) return with();
  if (cells.reads == 1) return with(input(0));
  cells.reads == 2 ? with(input(0), input(1)) : with(input(0), input(1), input(2));
}

}  // namespace

Figures inserted_shape(const ShapeTrial& trial) {
  Context context({.threads = trial.threads, .gpus = 0});
  Figures figures = time_shape(trial, [&](auto& job) {
    Vector<char> data(context, job.graph.cell_count());
    return seconds_of([&] {
      Inserter tasks(context);
      job.graph.for_each_task([&](Key task) { insert(tasks, job, data, task); });
      tasks.wait();
    });
  });
  figures["peak_bytes"] = peak_memory_bytes();
  return figures;
}

}  // namespace furl::bench
