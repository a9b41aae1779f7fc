#include <furl/la/lu.hpp>

#include "job.hpp"

namespace furl::la::tool {
namespace {

Pivots factor_untimed(Job& job, const View& a) {
  Pivots pivots;
  job.stop_unless(job.prepare([&](auto& x) { return getrf(job.context, x, pivots); }, a), singular);
  job.describe_determinant(a);
  return pivots;
}

Result run_getrf(Job& job, bool pivoting) {
  const Sizes& sizes = job.declare("MN");
  const View a = job.a(pivoting ? Kind::general : Kind::dominant);
  const auto pivots = std::make_shared<Pivots>();
  const Formula product = [=](const Sketch& v) {
    const Sketch uv = View(a, Part::upper) * v;
    const Sketch luv = View(a, Part::lower, Diag::unit) * uv.with_rows(a.columns());
    return swap_rows(Direction::backward, *pivots, luv);
  };
  const Check check =
      job.expect([&] { return is_factored(a, product, lu_growth(std::min(sizes.m, sizes.n))); });
  const auto call = [&](auto& x) {
    return pivoting ? getrf(job.context, x, *pivots) : getrf_nopiv(job.context, x);
  };
  job.stop_unless(job.time(flops::getrf(sizes.m, sizes.n), call, a),
                  pivoting ? singular : "pivot {0} is exactly zero; getrf would exchange rows");
  job.describe_determinant(a);
  if (pivoting && job.options.output) job.outcome.pivots = *pivots;
  return {a, check};
}

Result run_solve(Job& job, bool with_factoring) {
  const Sizes& sizes = job.declare("NN", "NR");
  const View a = with_op(job.op(), job.a());
  const View b = job.b(Kind::ones);
  const Check check =
      job.expect([&] { return is_solved(a, job.restorer(a), b, b, lu_growth(sizes.n)); });
  const flops::Count count = flops::getrs(sizes.n, sizes.k);
  if (with_factoring) {
    const auto call = [&](auto& x, auto& y) { return gesv(job.context, x, y); };
    job.stop_unless(job.time(flops::getrf(sizes.n, sizes.n) + count, call, a, b), singular);
    job.describe_determinant(a);
  } else {
    const Pivots pivots = factor_untimed(job, a);
    const auto call = [&](auto& x, auto& y) { getrs(job.context, job.op(), x, pivots, y); };
    job.time(count, call, a, b);
  }
  job.outcome.x_norm = frobenius_norm(b);
  return {b, check};
}

Result run_getri(Job& job) {
  const Index n = job.declare("NN").n;
  const View a = job.a();
  const Check check = job.expect([&] { return is_inverted(a, a, lu_growth(n)); });
  const Pivots pivots = factor_untimed(job, a);
  const auto call = [&](auto& x) { return getri(job.context, x, pivots); };
  job.stop_unless(job.time(flops::getri(n), call, a), singular);
  return {a, check};
}

}  // namespace

std::span<const Routine> lu_routines() {
  static constexpr std::array table{
      Routine{"getrf", "A = P L U, with partial pivoting", "",
              [](Job& job) { return run_getrf(job, true); }},
      Routine{"getrf_nopiv", "A = L U", "", [](Job& job) { return run_getrf(job, false); }},
      Routine{"getrs", "Solve with the factors, computed untimed", "rhs trans",
              [](Job& job) { return run_solve(job, false); }},
      Routine{"gesv", "Factor and solve", "rhs", [](Job& job) { return run_solve(job, true); }},
      Routine{"getri", "Invert with the factors, computed untimed", "", run_getri},
  };
  return table;
}

}  // namespace furl::la::tool
