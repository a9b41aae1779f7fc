// The Cholesky factorization by Furl and by threaded LAPACK.
#include <lapacke.h>

#include <furl/furl.hpp>
#include <furl/la/cholesky.hpp>

#include "known_factor.hpp"
#include "probes.hpp"

namespace furl::bench {
namespace {

Figures time_potrf(Context& context, Index n, Index tile, int grid_rows) {
  TiledMatrix<double> matrix(context,
                             {.rows = n, .columns = n, .tile_rows = tile, .grid{grid_rows}});
  matrix.fill(matrix_entry);
  context.barrier();
  const double seconds = seconds_of([&] {
    if (!la::potrf(context, la::Uplo::lower, matrix).ok()) throw std::runtime_error("potrf failed");
  });
  std::vector<double> peaks(context.ranks());
  std::vector<double> shares(context.ranks());
  peaks[context.rank()] = peak_memory_bytes();
  shares[context.rank()] = check_factor(matrix);
  context.all_reduce(peaks, Reduction::sum);
  context.all_reduce(shares, Reduction::sum);
  if (context.rank() != 0) return {};
  int worst = 0;
  for (int rank = 1; rank < context.ranks(); ++rank) {
    if (peaks[rank] * shares[worst] > peaks[worst] * shares[rank]) worst = rank;
  }
  return {{"seconds", seconds}, {"peak_bytes", peaks[worst]}, {"share_bytes", shares[worst]}};
}

}  // namespace

Figures furl_potrf(Index n, Index tile, int grid_rows) {
  Context context({.gpus = 0, .splitting = Splitting::never});
  return time_potrf(context, n, tile, grid_rows);
}

Figures furl_split_potrf(Index n, Index tile, Index inner_tile) {
  Context context({.gpus = 0, .inner_tile = inner_tile, .splitting = Splitting::when_idle});
  return time_potrf(context, n, tile, 1);
}

Figures lapack_potrf(Index n) {
  // As one tile, so that it gets the same huge pages as Furl's matrix.
  Context context({.threads = 1, .gpus = 0});
  TiledMatrix<double> matrix(context, {.rows = n, .columns = n, .tile_rows = n});
  matrix.fill(matrix_entry);
  const auto order = static_cast<lapack_int>(n);
  const double seconds = seconds_of(
      [&] { LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', order, matrix.tile(0, 0).data, order); });
  check_factor(matrix);
  return {{"seconds", seconds}};
}

}  // namespace furl::bench
