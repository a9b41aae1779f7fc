// Factorisations and solvers by Furl, and by threaded LAPACK.
#include <lapacke.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <optional>
#include <stdexcept>

#include <furl/furl.hpp>
#include <furl/la/auxiliary.hpp>
#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/mixed.hpp>
#include <furl/la/qr.hpp>

#include "probes.hpp"
#include "problem.hpp"

namespace furl::bench {
namespace {

// Returns tile QR's T factors.
std::optional<la::Reflectors<double>> factor(Context& context, const std::string& routine,
                                             TiledMatrix<double>& matrix) {
  if (routine == "geqrf") return la::geqrf(context, matrix);
  la::Pivots pivots;
  std::vector<double> tau;
  if (routine == "geqrf-panels") {
    la::geqrf(context, matrix, tau);
  } else if (!(routine == "getrf" ? la::getrf(context, matrix, pivots)
                                  : la::potrf(context, la::Uplo::lower, matrix))
                  .ok()) {
    throw std::runtime_error(routine + " failed");
  }
  return {};
}

double resident_bytes() {
  double all_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * getpagesize();
}

Figures time_factorisation(Context& context, const Trial& trial) {
  TiledMatrix<double> matrix(context, trial.spec());
  const Problem problem(trial.routine, matrix);
  const double before = resident_bytes();
  context.barrier();
  std::optional<la::Reflectors<double>> t_factors;
  const double seconds = seconds_of([&] { t_factors = factor(context, trial.routine, matrix); });
  const double with_t_factors = resident_bytes();
  t_factors.reset();
  std::array bytes{peak_memory_bytes() - before, with_t_factors - resident_bytes()};
  context.all_reduce(bytes, Reduction::sum);
  problem.check();
  if (context.rank() != 0) return {};
  return {{"seconds", seconds}, {"extra_bytes", bytes[0] - bytes[1]}, {"t_bytes", bytes[1]}};
}

}  // namespace

Figures furl_factor(const Trial& trial) {
  Context context({.gpus = 0});
  return time_factorisation(context, trial);
}

Figures furl_split_factor(const Trial& trial, Index inner_tile) {
  Context context({.gpus = 0, .inner_tile = inner_tile});
  return time_factorisation(context, trial);
}

Figures furl_solve(const Trial& trial) {
  Context context({.gpus = 0});
  TiledMatrix<double> a(context, trial.spec());
  la::generate_random(context, 1, a);
  MatrixSpec column = a.spec();
  column.columns = 1;
  TiledMatrix<double> b(context, column);
  TiledMatrix<double> x(context, column);
  la::laset(context, la::Part::all, 1, 1, b);
  la::lacpy(context, la::Part::all, b, x);
  const double seconds = seconds_of([&] {
    const bool is_mixed = trial.routine == "gesv_mixed";
    if (is_mixed ? !la::gesv_mixed(context, a, b, x).ok() : !la::gesv(context, a, x).ok()) {
      throw std::runtime_error(trial.routine + " failed");
    }
  });
  la::generate_random(context, 1, a);
  check_solution(a, x.gather());
  return context.rank() == 0 ? Figures{{"seconds", seconds}} : Figures{};
}

Figures lapack_factor(const std::string& routine, Index n) {
  // As one tile, so that it gets the same huge pages as Furl's matrix.
  Context context({.threads = 1, .gpus = 0});
  TiledMatrix<double> matrix(context, {.rows = n, .columns = n, .tile_rows = n});
  const Problem problem(routine, matrix);
  const auto order = static_cast<lapack_int>(n);
  double* const a = matrix.tile(0, 0).data;
  std::vector<lapack_int> pivots(n);
  std::vector<double> tau(n);
  std::vector<double> work(512 * n);
  const double seconds = seconds_of([&] {
    if (routine == "potrf") {
      LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', order, a, order);
    } else if (routine == "getrf") {
      LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, order, order, a, order, pivots.data());
    } else {
      LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, order, order, a, order, tau.data(), work.data(),
                          static_cast<lapack_int>(work.size()));
    }
  });
  problem.check();
  return {{"seconds", seconds}};
}

}  // namespace furl::bench
