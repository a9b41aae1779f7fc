// Factorisations and solvers by Furl.
#include <unistd.h>

#include <array>
#include <cmath>
#include <fstream>
#include <optional>
#include <stdexcept>

#include <furl/furl.hpp>
#include <furl/la/auxiliary.hpp>
#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/mixed.hpp>
#include <furl/la/qr.hpp>
#include <furl/la/tuning.hpp>

#include "probes.hpp"
#include "problem.hpp"

namespace furl::bench {
namespace {

la::Family family_of(const std::string& routine) {
  if (routine == "potrf") return la::Family::cholesky;
  if (routine == "gesv_mixed") return la::Family::mixed;
  return routine.starts_with("geqrf") ? la::Family::qr : la::Family::lu;
}

MatrixSpec spec_of(Context& context, Trial trial) {
  if (trial.tile == 0) {
    trial.tile = la::default_tile<double>(context, family_of(trial.routine), trial.n);
  }
  return trial.spec();
}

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
  TiledMatrix<double> matrix(context, spec_of(context, trial));
  Problem problem(trial.routine, matrix);
  const double before = resident_bytes();
  double peak = 0;
  double t_bytes = 0;
  const double seconds = problem.solve(trial.repeats, [&] {
    if (context.ranks() > 1) context.barrier();
    std::optional<la::Reflectors<double>> t_factors;
    const double time = seconds_of([&] { t_factors = factor(context, trial.routine, matrix); });
    const double with_t_factors = resident_bytes();
    t_factors.reset();
    t_bytes = with_t_factors - resident_bytes();
    peak = peak_memory_bytes();
    return time;
  });
  std::array bytes{peak, peak - before - t_bytes, t_bytes};
  context.all_reduce(bytes, Reduction::sum);
  if (context.rank() != 0) return {};
  return {{"seconds", seconds},
          {"tile", static_cast<double>(matrix.mb)},
          {"peak_bytes", bytes[0]},
          {"extra_bytes", bytes[1]},
          {"t_bytes", bytes[2]}};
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
  TiledMatrix<double> a(context, spec_of(context, trial));
  la::generate_random(context, 1, a);
  MatrixSpec column = a.spec();
  column.columns = 1;
  TiledMatrix<double> b(context, column);
  TiledMatrix<double> x(context, column);
  la::laset(context, la::Part::all, 1, 1, b);
  const auto solve = [&] {
    const bool is_mixed = trial.routine == "gesv_mixed";
    if (is_mixed ? !la::gesv_mixed(context, a, b, x).ok() : !la::gesv(context, a, x).ok()) {
      throw std::runtime_error(trial.routine + " failed");
    }
  };
  const double seconds = warm_median_of(trial.repeats, [&] {
    la::lacpy(context, la::Part::all, b, x);
    const double time = seconds_of(solve);
    la::generate_random(context, 1, a);
    check_solution(a, x.gather());
    return time;
  });
  if (context.rank() != 0) return {};
  return {{"seconds", seconds}, {"tile", static_cast<double>(a.mb)}};
}

}  // namespace furl::bench
