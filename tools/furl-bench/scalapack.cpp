// The Cholesky factorization by ScaLAPACK.
#include <mpi.h>

#include <array>

#include <furl/furl.hpp>

#include "known_factor.hpp"
#include "probes.hpp"

// ScaLAPACK has no header.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void pdpotrf_(const char* uplo, const int* n, double* a, const int* ia, const int* ja,
              const int* descriptor, int* info);
}
// NOLINTEND(readability-identifier-naming)

namespace furl::bench {

// A TiledMatrix in LAPACK's layout is ScaLAPACK's local array, and has the same huge pages as in
// Furl's own run. No graph runs, so the context's worker sleeps.
Figures scalapack_potrf(Index n, Index tile, int grid_rows) {
  Context context({.threads = 1, .gpus = 0});
  TiledMatrix<double> matrix(
      context,
      {.rows = n, .columns = n, .tile_rows = tile, .grid{grid_rows}, .layout = Layout::lapack});
  matrix.fill(matrix_entry);
  const int grid_columns = matrix.spec().grid.columns;
  const Tile<double> local =
      matrix.tile(context.rank() / grid_columns, context.rank() % grid_columns);

  int grid = 0;
  Cblacs_get(-1, 0, &grid);
  Cblacs_gridinit(&grid, "Row-major", grid_rows, grid_columns);
  const auto order = static_cast<int>(n);
  const auto block = static_cast<int>(tile);
  const std::array descriptor{
      1, grid, order, order, block, block, 0, 0, static_cast<int>(local.ld)};
  const int one = 1;
  int info = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  const double seconds = seconds_of([&] {
    pdpotrf_("L", &order, local.data, &one, &one, descriptor.data(), &info);
    MPI_Barrier(MPI_COMM_WORLD);
  });
  check_factor(matrix);
  return context.rank() == 0 ? Figures{{"seconds", seconds}} : Figures{};
}

}  // namespace furl::bench
