#include <random>

#include <furl/la/auxiliary.hpp>
#include <furl/la/lu.hpp>

#include "job.hpp"

namespace furl::la::tool {
namespace {

Part part_asked(const Job& job) { return job.options.uplo ? part_of(job.uplo()) : Part::all; }

Result run_norm(Job& job, Kind kind) {
  job.refuse_if(job.options.output.has_value(), "has no matrix for --output");
  const Norm norm = job.options.norm;
  job.declare(kind > Kind::triangular ? "NN" : "MN");
  const View a = job.a(kind);
  const auto measure = [&](auto& x) -> double {
    if (kind == Kind::hermitian) return lanhe(job.context, norm, job.uplo(), x);
    if (kind == Kind::symmetric) return lansy(job.context, norm, job.uplo(), x);
    if (kind == Kind::triangular) return lantr(job.context, norm, job.uplo(), a.diag, x);
    return lange(job.context, norm, x);
  };
  const auto call = [&](auto& x) { job.outcome.norm = measure(x); };
  job.time({}, call, a);
  const Check check = [=, &job] { return norm_residual(norm, a, *job.outcome.norm); };
  return {std::nullopt, job.options.check ? check : nullptr};
}

MatrixSpec destination(const Job& job, MatrixSpec spec) {
  const Options& options = job.options;
  if (options.to_tile) spec.tile_rows = spec.tile_columns = *options.to_tile;
  if (const auto rows = options.to_grid_rows) {
    job.refuse_if(job.context.ranks() % *rows != 0, "needs --to-P to divide the number of ranks");
    spec.grid = {.rows = *rows};
  }
  spec.layout = options.to_layout;
  return spec;
}

Result run_lacpy(Job& job) {
  const Part part = part_asked(job);
  const MatrixSpec spec = destination(job, job.declare("MN").spec("MN"));
  const View a(job.a(), part);
  const View b({job.context, job.precision(), spec}, part);
  // So that the time is not that of getting memory.
  typed([&](auto& y) { laset(job.context, part, 1, 1, y); }, b);
  const Check check =
      job.expect([&] { return becomes(b, [&](const Sketch& v) { return a * v; }); });
  const auto call = [&](auto& x, auto& y) { lacpy(job.context, part, x, y); };
  job.time({}, call, a, b);
  return {b, check};
}

Result run_geadd(Job& job) {
  const Part part = part_asked(job);
  const Op op = job.op();
  const Coefficient alpha = job.alpha();
  const Coefficient beta = job.beta(1);
  job.declare(with_op(op, "MN"), "MN");
  const View a = with_op(op, View(job.a(), op == Op::none ? part : mirrored(part)));
  const View b(job.b(), part);
  const Check check = job.expect([&] {
    return becomes(b, [&](const Sketch& v) { return alpha * (a * v) + beta * (b * v); });
  });
  const auto call = [&](auto& x, auto& y) { geadd(job.context, part, op, alpha, x, beta, y); };
  job.time({}, call, a, b);
  return {b.matrix, check};
}

Result run_transpose(Job& job) {
  const Op op = job.options.op.value_or(Op::transpose);
  job.declare("MN", {}, with_op(op, "MN"));
  const View a = with_op(op, job.a());
  const View b = job.c();
  const Check check =
      job.expect([&] { return becomes(b, [&](const Sketch& v) { return a * v; }); });
  const auto call = [&](auto& x, auto& y) { transpose(job.context, op, x, y); };
  job.time({}, call, a, b);
  return {b, check};
}

Result run_laset(Job& job) {
  const Coefficient alpha = job.alpha(0);
  const Coefficient beta = job.beta(1);
  job.declare("MN");
  const View a(job.a(), part_asked(job));
  const auto call = [&](auto& x) { laset(job.context, a.part, alpha, beta, x); };
  job.time({}, call, a);
  const Check check = [=] { return laset_residual(a, alpha, beta); };
  return {a.matrix, job.options.check ? check : nullptr};
}

Pivots random_pivots(Index rows, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Pivots pivots(rows);
  for (Index row = 0; row < rows; ++row) {
    pivots[row] = row + 1 + static_cast<Index>(random() % (rows - row));
  }
  return pivots;
}

Result run_laswp(Job& job) {
  const Direction direction = job.options.direction;
  job.declare("MN");
  const View a = job.a();
  const Pivots pivots = random_pivots(a.rows(), job.options.seed);
  const Check check = job.expect([&] {
    return becomes(a, [&](const Sketch& v) { return swap_rows(direction, pivots, a * v); });
  });
  const auto call = [&](auto& x) { laswp(job.context, direction, pivots, x); };
  job.time({}, call, a);
  if (job.options.output) job.outcome.pivots = pivots;
  return {a, check};
}

}  // namespace

std::span<const Routine> auxiliary_routines() {
  static constexpr std::array table{
      Routine{"lange", "The norm of a general matrix", "norm",
              [](Job& job) { return run_norm(job, Kind::general); }},
      Routine{"lanhe", "The norm of a Hermitian matrix", "norm uplo",
              [](Job& job) { return run_norm(job, Kind::hermitian); }},
      Routine{"lansy", "The norm of a symmetric matrix", "norm uplo",
              [](Job& job) { return run_norm(job, Kind::symmetric); }},
      Routine{"lantr", "The norm of a trapezoid", "norm uplo diag",
              [](Job& job) { return run_norm(job, Kind::triangular); }},
      Routine{"lacpy", "Copy, also to other tiles, grid or layout", "uplo to-tile to-P to-layout",
              run_lacpy},
      Routine{"geadd", "B = alpha op(A) + beta B", "rhs uplo trans alpha beta", run_geadd},
      Routine{"transpose", "B = op(A), by default A^T", "trans", run_transpose},
      Routine{"laset", "Set the diagonal to beta, the rest to alpha", "uplo alpha beta", run_laset},
      Routine{"laswp", "Exchange each row with a random later one", "direction", run_laswp},
  };
  return table;
}

}  // namespace furl::la::tool
