// The Cholesky factorization, of the lower triangle.
#include <cmath>
#include <limits>

#include <furl/la/cholesky.hpp>

#include "numbers.hpp"
#include "parallel.hpp"
#include "routine.hpp"

namespace furl::gpu_bench {
namespace {

// Not furl-bench's known factor: its tiles are alike along a row, so that a task that was given the
// wrong one would go unnoticed.
double entry(Index i, Index j, Index n) {
  return noise(i, j) + (i == j ? static_cast<double>(n) : 0);
}

void fill(HostMatrix& a) {
  parallel_for(a.order(), [&](Index j, int /*thread*/) {
    a.walk_down(j, j, [&](Index i, double& value) { value = entry(i, j, a.order()); });
  });
}

// |A x - L (L^T x)| / (n eps |A x|)
double scaled_residual(HostMatrix& factor) {
  const Index n = factor.order();
  std::vector<double> x(n);
  for (Index i = 0; i < n; ++i) x[i] = 1 + noise(n, i);
  std::vector expected(loop_threads(), std::vector<double>(n));
  std::vector found = expected;
  parallel_for(n, [&](Index j, int thread) {
    double a_dot_x = 0;
    double l_dot_x = 0;
    factor.walk_down(j, j, [&](Index i, double l) {
      const double a = entry(i, j, n);
      if (i > j) expected[thread][i] += a * x[j];
      a_dot_x += a * x[i];
      l_dot_x += l * x[i];
    });
    expected[thread][j] += a_dot_x;
    factor.walk_down(j, j, [&](Index i, double l) { found[thread][i] += l * l_dot_x; });
  });
  return relative_distance(sum_of_threads(found), sum_of_threads(expected)) /
         (static_cast<double>(n) * std::numeric_limits<double>::epsilon());
}

void run_furl(Context& context, TiledMatrix<double>& a) {
  if (!la::potrf(context, la::Uplo::lower, a).ok()) throw Error("potrf found a bad pivot");
}

constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

SolverCall generic_call(Solver& solver) {
  const Index n = solver.order();
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  check(cusolverDnXpotrf_bufferSize(solver.handle(), solver.parameters(), lower, n, CUDA_R_64F,
                                    solver.matrix(), n, CUDA_R_64F, &device_bytes, &host_bytes),
        "cusolverDnXpotrf_bufferSize");
  return [&solver, n, device_bytes, on_device = allocate_on_device(device_bytes),
          on_host = std::vector<std::byte>(host_bytes)]() mutable {
    check(cusolverDnXpotrf(solver.handle(), solver.parameters(), lower, n, CUDA_R_64F,
                           solver.matrix(), n, CUDA_R_64F, on_device.get(), device_bytes,
                           on_host.data(), on_host.size(), solver.info()),
          "cusolverDnXpotrf");
  };
}

SolverCall legacy_call(Solver& solver) {
  const auto n = static_cast<int>(solver.order());
  int size = 0;
  check(cusolverDnDpotrf_bufferSize(solver.handle(), lower, n, solver.matrix(), n, &size),
        "cusolverDnDpotrf_bufferSize");
  return [&solver, n, size, workspace = allocate_on_device(size * sizeof(double))] {
    check(cusolverDnDpotrf(solver.handle(), lower, n, solver.matrix(), n,
                           static_cast<double*>(workspace.get()), size, solver.info()),
          "cusolverDnDpotrf");
  };
}

std::vector<SolverCall> solver_calls(Solver& solver) {
  std::vector calls{generic_call(solver)};
  const bool fits_32_bits = solver.order() * solver.order() <= std::numeric_limits<int>::max();
  if (fits_32_bits) calls.push_back(legacy_call(solver));
  return calls;
}

}  // namespace

const Routine potrf{
    .name = "potrf",
    .part = Part::lower_triangle,
    .goals{.of_cusolver_with_copies = 1.3, .of_cusolver_resident = 0.9, .small_pool_of_own = 0.7},
    .flops = [](Index order) { return std::pow(static_cast<double>(order), 3) / 3; },
    .fill = fill,
    .scaled_residual = scaled_residual,
    .run_furl = run_furl,
    .solver_calls = solver_calls,
};

}  // namespace furl::gpu_bench
