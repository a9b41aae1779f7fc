// The Cholesky factorization, of the lower triangle.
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

void fill(Problem& problem) {
  HostMatrix& a = problem.result();
  parallel_for(a.order(), [&](Index j, int /*thread*/) {
    a.walk_down(j, j, [&](Index i, double& value) { value = entry(i, j, a.order()); });
  });
}

// |A x - L (L^T x)| / (n eps |A x|)
double scaled_residual(Problem& problem) {
  HostMatrix& factor = problem.result();
  const Index n = factor.order();
  const std::vector<double> x = test_vector(n);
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
  return scaled_distance(sum_of(found), sum_of(expected));
}

void run_furl(Context& context, Operands& operands, Problem& /*problem*/) {
  if (!la::potrf(context, la::Uplo::lower, operands[0]).ok())
    throw Error("potrf found a bad pivot");
}

constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

VendorCall generic_call(Solver& solver) {
  const Index n = solver.order();
  Workspace room;
  check(cusolverDnXpotrf_bufferSize(solver.handle(), solver.parameters(), lower, n, CUDA_R_64F,
                                    solver.matrix(), n, CUDA_R_64F, &room.device_bytes,
                                    &room.host_bytes),
        "cusolverDnXpotrf_bufferSize");
  room.allocate();
  return {.enqueue = [&solver, n, room] {
    check(cusolverDnXpotrf(solver.handle(), solver.parameters(), lower, n, CUDA_R_64F,
                           solver.matrix(), n, CUDA_R_64F, room.on_device.get(), room.device_bytes,
                           room.on_host->data(), room.host_bytes, solver.info()),
          "cusolverDnXpotrf");
  }};
}

VendorCall legacy_call(Solver& solver) {
  const auto n = static_cast<int>(solver.order());
  int size = 0;
  check(cusolverDnDpotrf_bufferSize(solver.handle(), lower, n, solver.matrix(), n, &size),
        "cusolverDnDpotrf_bufferSize");
  return {.enqueue = [&solver, n, size, room = allocate_on_device(size * sizeof(double))] {
    check(cusolverDnDpotrf(solver.handle(), lower, n, solver.matrix(), n,
                           static_cast<double*>(room.get()), size, solver.info()),
          "cusolverDnDpotrf");
  }};
}

}  // namespace

const Routine potrf{
    .name = "potrf",
    .part = Part::lower_triangle,
    .goals =
        Goals{.of_vendor_with_copies = 1.3, .of_vendor_resident = 0.9, .small_pool_of_own = 0.7},
    .flops = [](Index order) { return cube(order) / 3; },
    .fill = fill,
    .scaled_residual = scaled_residual,
    .run_furl = run_furl,
    .vendor_calls = both_interfaces<generic_call, legacy_call>,
};

}  // namespace furl::gpu_bench
