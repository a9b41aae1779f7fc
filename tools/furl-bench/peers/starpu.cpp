// The graph shapes and a tile Cholesky on StarPU.
// Usage: furl-bench-starpu shape SHAPE N THREADS [ITERATIONS [REPEATS]]
//        furl-bench-starpu factor potrf N TILE GRID_ROWS [REPEATS]
#include <cblas.h>
#include <lapacke.h>

#include <furl/context.hpp>

#include "command_line.hpp"
#include "problem.hpp"
#include "starpu_session.hpp"
#include "time_shape.hpp"

namespace furl::bench {
namespace {

Figures starpu_shape(const ShapeTrial& trial) {
  StarpuSession starpu(trial.threads);
  return time_shape(trial,
                    [&](auto& job) { return starpu.time(job.graph, job, [](Key) { return 0; }); });
}

// The kernels for the tasks of CholeskyShape.
struct TileCholesky {
  TiledMatrix<double>& matrix;

  void run(Key task) const {
    const auto [i, j, k] = task;
    const Tile<double> c = matrix.tile(i, j);
    const Tile<double> a = matrix.tile(i, k);
    const Tile<double> b = matrix.tile(j, k);
    const auto size = [](Index count) { return static_cast<int>(count); };
    const int m = size(c.rows);
    const int n = size(c.columns);
    if (k == i) {
      LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', m, c.data, size(c.ld));
    } else if (k == j) {
      cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, m, n, 1, b.data,
                  size(b.ld), c.data, size(c.ld));
    } else if (i == j) {
      cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, m, size(a.columns), -1, a.data,
                  size(a.ld), 1, c.data, size(c.ld));
    } else {
      cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, m, n, size(a.columns), -1, a.data,
                  size(a.ld), b.data, size(b.ld), 1, c.data, size(c.ld));
    }
  }
};

// The next panel comes first. Some schedulers have only a few levels.
int look_ahead(Key task) { return task.j == task.k ? 2 : task.j == task.k + 1 ? 1 : 0; }

// Furl only holds the matrix. No graph runs, so its worker sleeps.
Figures starpu_potrf(const Trial& trial) {
  Context context({.threads = 1, .gpus = 0});
  TiledMatrix<double> matrix(context, trial.spec());
  Problem problem(trial.routine, matrix);
  StarpuSession starpu(StarpuSession::all_cores);
  const CholeskyShape graph(static_cast<int>(matrix.mt));
  const TileCholesky kernels{matrix};
  return {{"seconds",
           problem.solve(trial.repeats, [&] { return starpu.time(graph, kernels, look_ahead); })}};
}

Figures probe(Words words) {
  const std::string name = words.text("the probe");
  if (name == "shape") return starpu_shape(words.shape_trial());
  if (name == "factor") return starpu_potrf(words.trial(words.routine({"potrf"}), 1));
  throw UsageError("there is no probe '" + name + "'");
}

}  // namespace
}  // namespace furl::bench

int main(int argc, char** argv) {
  using namespace furl::bench;
  return exit_status_of([&] { print_figures(probe(Words({argv + 1, argv + argc}))); });
}
