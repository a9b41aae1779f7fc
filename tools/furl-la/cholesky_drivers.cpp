#include <furl/la/cholesky.hpp>

#include "job.hpp"

namespace furl::la::tool {
namespace {

constexpr std::string_view zero_diagonal = "the triangle is singular: A({0}, {0}) is zero";

// L, or U^H.
View lower_factor(const View& a) {
  const View triangle(a.matrix, a.part);
  return a.part == Part::lower ? triangle : adjoint(triangle);
}

void factor_untimed(Job& job, const View& a) {
  const auto call = [&](auto& x) { return potrf(job.context, job.uplo(), x); };
  job.stop_unless(job.prepare(call, a), not_definite);
  job.describe_determinant(a, 2);
}

Result run_potrf(Job& job) {
  const Index n = job.declare("NN").n;
  const View a = job.a(Kind::positive_definite);
  const Check check = job.expect([&] {
    return is_factored(a, [l = lower_factor(a)](const Sketch& v) { return l * (adjoint(l) * v); });
  });
  const auto call = [&](auto& x) { return potrf(job.context, job.uplo(), x); };
  job.stop_unless(job.time(flops::potrf(n), call, a), not_definite);
  job.describe_determinant(a, 2);
  return {View(a.matrix, a.part), check};
}

Result run_solve(Job& job, bool with_factoring) {
  const Sizes& sizes = job.declare("NN", "NR");
  const View a = job.a(Kind::positive_definite);
  const View b = job.b(Kind::ones);
  const Check check = job.expect([&] { return is_solved(a, job.restorer(a), b, b); });
  const flops::Count count = flops::potrs(sizes.n, sizes.k);
  if (with_factoring) {
    const auto call = [&](auto& x, auto& y) { return posv(job.context, job.uplo(), x, y); };
    job.stop_unless(job.time(flops::potrf(sizes.n) + count, call, a, b), not_definite);
    job.describe_determinant(a, 2);
  } else {
    factor_untimed(job, a);
    const auto call = [&](auto& x, auto& y) { potrs(job.context, job.uplo(), x, y); };
    job.time(count, call, a, b);
  }
  job.outcome.x_norm = frobenius_norm(b);
  return {b, check};
}

Result run_trtri(Job& job) {
  const Index n = job.declare("NN").n;
  const View a = job.a(Kind::triangular);
  const Check check = job.expect([&] { return is_inverted(a, a); });
  const auto call = [&](auto& x) { return trtri(job.context, job.uplo(), a.diag, x); };
  job.stop_unless(job.time(flops::trtri(n), call, a), zero_diagonal);
  return {a, check};
}

Result run_lauum(Job& job) {
  const Index n = job.declare("NN").n;
  View a = job.a(Kind::triangular);
  const View l = lower_factor(a);
  a.symmetry = Symmetry::hermitian;
  const Check check =
      job.expect([&] { return becomes(a, [&](const Sketch& v) { return adjoint(l) * (l * v); }); });
  const auto call = [&](auto& x) { lauum(job.context, job.uplo(), x); };
  job.time(flops::lauum(n), call, a);
  return {a, check};
}

Result run_potri(Job& job) {
  const Index n = job.declare("NN").n;
  const View a = job.a(Kind::positive_definite);
  const Check check = job.expect([&] { return is_inverted(a, a); });
  factor_untimed(job, a);
  const auto call = [&](auto& x) { return potri(job.context, job.uplo(), x); };
  job.stop_unless(job.time(flops::trtri(n) + flops::lauum(n), call, a), zero_diagonal);
  return {a, check};
}

}  // namespace

std::span<const Routine> cholesky_routines() {
  static constexpr std::array table{
      Routine{"potrf", "Factor a positive definite matrix", "uplo", run_potrf},
      Routine{"potrs", "Solve with that factor, computed untimed", "rhs uplo",
              [](Job& job) { return run_solve(job, false); }},
      Routine{"posv", "Factor and solve", "rhs uplo",
              [](Job& job) { return run_solve(job, true); }},
      Routine{"trtri", "Invert a triangular matrix", "uplo diag", run_trtri},
      Routine{"lauum", "L^H L or U U^H", "uplo", run_lauum},
      Routine{"potri", "Invert with the factor, computed untimed", "uplo", run_potri},
  };
  return table;
}

}  // namespace furl::la::tool
