// Factorisations by ScaLAPACK.
#include <mpi.h>

#include <array>
#include <vector>

#include <furl/furl.hpp>

#include "peers/scalapack.hpp"
#include "probes.hpp"
#include "problem.hpp"

namespace furl::bench {

// A TiledMatrix in LAPACK's layout is ScaLAPACK's local array, and has the same huge pages as in
// Furl's own run. No graph runs, so the context's worker sleeps.
Figures scalapack_factor(const Trial& trial) {
  const auto& [routine, n, tile, grid_rows, repeats] = trial;
  Context context({.threads = 1, .gpus = 0});
  MatrixSpec spec = trial.spec();
  spec.layout = Layout::lapack;
  TiledMatrix<double> matrix(context, spec);
  Problem problem(routine, matrix);
  const int grid_columns = matrix.spec().grid.columns;
  const Tile<double> local =
      matrix.tile(context.rank() / grid_columns, context.rank() % grid_columns);

  int grid = 0;
  Cblacs_get(-1, 0, &grid);
  Cblacs_gridinit(&grid, "Row-major", matrix.spec().grid.rows, grid_columns);
  const auto order = static_cast<int>(n);
  const auto block = static_cast<int>(tile);
  const std::array descriptor{
      1, grid, order, order, block, block, 0, 0, static_cast<int>(local.ld)};
  const int one = 1;
  int info = 0;
  std::vector<int> pivots(n + tile);
  std::vector<double> tau(n);
  const int work_size = block * (2 * order + block);
  std::vector<double> work(work_size);
  const auto call = [&] {
    if (trial.routine == "potrf") {
      pdpotrf_("L", &order, local.data, &one, &one, descriptor.data(), &info);
    } else if (trial.routine == "getrf") {
      pdgetrf_(&order, &order, local.data, &one, &one, descriptor.data(), pivots.data(), &info);
    } else {
      pdgeqrf_(&order, &order, local.data, &one, &one, descriptor.data(), tau.data(), work.data(),
               &work_size, &info);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  };
  const double seconds = problem.solve(repeats, [&] {
    MPI_Barrier(MPI_COMM_WORLD);
    return seconds_of(call);
  });
  return context.rank() == 0 ? Figures{{"seconds", seconds}} : Figures{};
}

}  // namespace furl::bench
