#include <furl/la/mixed.hpp>

#include "job.hpp"

namespace furl::la::tool {
namespace {

Result run_mixed(Job& job, bool definite) {
  job.refuse_if(is_single(job.precision()), "refines to double precision: use d or z");
  const Sizes& sizes = job.declare("NN", "NR", "NR");
  const Index n = sizes.n;
  const View a = job.a(definite ? Kind::positive_definite : Kind::general);
  const View b = job.b(Kind::ones);
  const View x = job.c();
  const Check check =
      job.expect([&] { return is_solved(a, job.restorer(a), b, x, definite ? 1 : lu_growth(n)); });
  RefinementStatus& status = job.outcome.refinement.emplace();
  const auto call = [&]<Scalar T>(TiledMatrix<T>& matrix, auto& sides, auto& solution) {
    if constexpr (std::same_as<Real<T>, double>) {
      status = definite ? posv_mixed(job.context, job.uplo(), matrix, sides, solution)
                        : gesv_mixed(job.context, matrix, sides, solution);
    }
  };
  // Those of the plain solver, so that the rates compare as the times do.
  const flops::Count count = definite ? flops::potrf(n) + flops::potrs(n, sizes.k)
                                      : flops::getrf(n, n) + flops::getrs(n, sizes.k);
  job.time(count, call, a, b, x);
  job.stop_unless(status, definite ? not_definite : singular);
  job.outcome.x_norm = frobenius_norm(x);
  return {x, check};
}

}  // namespace

std::span<const Routine> mixed_routines() {
  static constexpr std::array table{
      Routine{"gesv_mixed", "LU in single precision, refined to double", "rhs",
              [](Job& job) { return run_mixed(job, false); }},
      Routine{"posv_mixed", "The same by Cholesky", "rhs uplo",
              [](Job& job) { return run_mixed(job, true); }},
  };
  return table;
}

}  // namespace furl::la::tool
