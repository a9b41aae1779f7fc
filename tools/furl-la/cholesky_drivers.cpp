#include "cholesky_drivers.hpp"

#include <fmt/core.h>

#include <cmath>

#include <furl/error.hpp>
#include <furl/la/cholesky.hpp>

#include "job.hpp"
#include "kernels/scalars.hpp"
#include "measures.hpp"
#include "operand.hpp"
#include "progress_line.hpp"
#include "residuals.hpp"

namespace furl::la::tool {
namespace {

enum class Timed { solve, both };

// The counts of LAPACK Working Note 41. A complex product takes 6 flops and a complex sum 2.
template <Scalar T>
double flops(double products, double sums) {
  return is_real<T> ? products + sums : 6 * products + 2 * sums;
}

template <Scalar T>
double potrf_flops(const TiledMatrix<T>& a) {
  const auto n = static_cast<double>(a.n);
  return flops<T>(n * (n + 1) * (n + 2) / 6, n * (n + 1) * (n - 1) / 6);
}

template <Scalar T>
double potrs_flops(const TiledMatrix<T>& b) {
  const auto n = static_cast<double>(b.m);
  return static_cast<double>(b.n) * flops<T>(n * (n + 1), n * (n - 1));
}

template <Scalar T>
double log_abs_det(const TiledMatrix<T>& factor) {
  double sum = 0;
  for (const double pivot : absolute_diagonal(factor)) sum += 2 * std::log(pivot);
  return sum;
}

// Naming a triangle says that the other one means nothing, as it does to LAPACK.
template <Scalar T>
void require_hermitian(const Job& job, const Operand<T>& a) {
  const auto asymmetry = find_asymmetry(*a.triangle, a.matrix);
  if (!asymmetry) return;
  const std::string fact = fmt::format("{} is not {}: {}", *job.options.input,
                                       is_real<T> ? "symmetric" : "Hermitian", *asymmetry);
  if (!job.options.uplo) throw Error(fact + ". To use one triangle only, name it with --uplo");
  job.warn(fmt::format("{}. Only its {} triangle is used", fact,
                       a.triangle == Uplo::lower ? "lower" : "upper"));
}

template <Scalar T>
Operand<T> read(const Job& job, MatrixMarketReader& file, const MatrixSpec& spec,
                std::optional<Uplo> triangle) {
  const ProgressLine progress(job.context, "reading");
  Operand<T> operand{file.read<T>(spec), triangle, {}};
  if (job.options.check || job.options.runs > 1) operand.remember();
  return operand;
}

template <Scalar T>
Operand<T> matrix_of(Job& job, const MatrixSpec& spec) {
  const Uplo uplo = job.options.uplo.value_or(Uplo::lower);
  if (!job.input) {
    const ProgressLine progress(job.context, "generating");
    return random_positive_definite<T>(job.context, spec, uplo, job.options.seed);
  }
  Operand<T> a = read<T>(job, *job.input, spec, uplo);
  require_hermitian(job, a);
  return a;
}

template <Scalar T>
void clear_other_triangle(Operand<T>& a) {
  a.matrix.for_each_local([&](Index i, Index j) {
    if (i != j && in_triangle(a.triangle, i, j)) return;
    const Tile<T> tile = a.matrix.tile(i, j);
    for (Index column = 0; column < tile.columns; ++column) {
      for (Index row = 0; row < tile.rows; ++row) {
        const bool inside = i == j && in_triangle(a.triangle, row, column);
        // Writing a zero over a zero would give memory to pages that have none.
        if (!inside && tile(row, column) != T{}) tile(row, column) = T{};
      }
    }
  });
}

template <typename F>
std::optional<double> if_checking(const Job& job, F residual) {
  if (!job.options.check) return std::nullopt;
  const ProgressLine progress(job.context, "checking");
  return residual();
}

void stop_unless_factored(Job& job, const Outcome& outcome) {
  if (outcome.info == 0) return;
  job.report(outcome);
  throw Error(fmt::format(
      "info = {0}: the leading minor of order {0} is not positive definite, or holds "
      "NaN{1}",
      outcome.info, job.output ? "; nothing was written to " + *job.options.output : ""));
}

template <Scalar T>
void write(Job& job, const TiledMatrix<T>& result) {
  const ProgressLine progress(job.context, "writing");
  job.output->write(result);
}

template <Scalar T>
void factor(Job& job) {
  Operand<T> a = matrix_of<T>(job, job.square_matrix());
  for (Index run = 0; run < job.options.runs; ++run) {
    if (run > 0) a.restore();
    Outcome outcome{.matrix = a.matrix.spec()};
    outcome.timing =
        job.time([&] { outcome.info = potrf(job.context, *a.triangle, a.matrix).info; });
    stop_unless_factored(job, outcome);
    outcome.flops = potrf_flops(a.matrix);
    outcome.log_abs_det = log_abs_det(a.matrix);
    outcome.residual = if_checking(job, [&] { return cholesky_residual(a); });
    job.report(outcome);
  }
  if (!job.output) return;
  clear_other_triangle(a);
  write(job, a.matrix);
}

// With Timed::solve the first run factors the matrix, and the others find it so.
template <Scalar T>
Outcome solve_once(Job& job, Timed timed, bool first, Operand<T>& a, Operand<T>& b) {
  Context& context = job.context;
  const Uplo uplo = *a.triangle;
  Outcome outcome{.matrix = a.matrix.spec(), .right_hand_sides = b.matrix.n};
  if (!first) b.restore();
  if (timed == Timed::both) {
    if (!first) a.restore();
    outcome.timing = job.time([&] { outcome.info = posv(context, uplo, a.matrix, b.matrix).info; });
  } else if (first) {
    const ProgressLine progress(context, "potrf");
    outcome.info = potrf(context, uplo, a.matrix).info;
  }
  stop_unless_factored(job, outcome);
  if (timed == Timed::solve) {
    outcome.timing = job.time([&] { potrs(context, uplo, a.matrix, b.matrix); });
  }
  outcome.flops = potrs_flops(b.matrix) + (timed == Timed::both ? potrf_flops(a.matrix) : 0);
  return outcome;
}

template <Scalar T>
void solve(Job& job, Timed timed) {
  const MatrixSpec a_spec = job.square_matrix();
  const MatrixSpec b_spec = job.right_hand_sides(a_spec);
  Operand<T> a = matrix_of<T>(job, a_spec);
  Operand<T> b = job.rhs ? read<T>(job, *job.rhs, b_spec, {}) : ones<T>(job.context, b_spec);
  for (Index run = 0; run < job.options.runs; ++run) {
    Outcome outcome = solve_once(job, timed, run == 0, a, b);
    outcome.log_abs_det = log_abs_det(a.matrix);
    outcome.x_norm = frobenius_norm(b.matrix);
    outcome.residual = if_checking(job, [&] { return solve_residual(a, b); });
    job.report(outcome);
  }
  if (job.output) write(job, b.matrix);
}

}  // namespace

void run_potrf(Job& job) {
  job.with_precision([&]<Scalar T>(T /*zero*/) { factor<T>(job); });
}

void run_potrs(Job& job) {
  job.with_precision([&]<Scalar T>(T /*zero*/) { solve<T>(job, Timed::solve); });
}

void run_posv(Job& job) {
  job.with_precision([&]<Scalar T>(T /*zero*/) { solve<T>(job, Timed::both); });
}

}  // namespace furl::la::tool
