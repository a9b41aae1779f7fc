// The LU factorization with partial pivoting.
#include <cstdint>
#include <limits>

#include <furl/la/lu.hpp>

#include "numbers.hpp"
#include "routine.hpp"

namespace furl::gpu_bench {
namespace {

// |P A x - L (U x)| / (n eps |A x|)
double scaled_residual(Problem& problem) {
  const Index n = problem.order();
  const std::vector<double> x = test_vector(n);
  std::vector<double> expected = product(noise, x);
  for (Index i = 0; i < n; ++i) {
    const Index other = problem.pivots.at(i) - 1;
    if (other < i || other >= n) return std::numeric_limits<double>::infinity();
    std::swap(expected[i], expected[other]);
  }
  const auto unit_lower = [](Index i, Index j, double l) { return i > j ? l : i == j ? 1 : 0; };
  HostMatrix& factors = problem.result();
  return scaled_distance(product(factors, unit_lower, product(factors, upper, x)), expected);
}

void run_furl(Context& context, Operands& operands, Problem& problem) {
  if (!la::getrf(context, operands[0], problem.pivots).ok())
    throw Error("getrf found a zero pivot");
}

template <typename Pivot>
auto collect_pivots(const std::shared_ptr<void>& pivots) {
  return [pivots](Problem& problem) {
    const std::vector<Pivot> found = download<Pivot>(pivots.get(), problem.order());
    problem.pivots.assign(found.begin(), found.end());
  };
}

VendorCall generic_call(Solver& solver) {
  const Index n = solver.order();
  Workspace room;
  check(cusolverDnXgetrf_bufferSize(solver.handle(), solver.parameters(), n, n, CUDA_R_64F,
                                    solver.matrix(), n, CUDA_R_64F, &room.device_bytes,
                                    &room.host_bytes),
        "cusolverDnXgetrf_bufferSize");
  room.allocate();
  const auto pivots = allocate_on_device(n * sizeof(std::int64_t));
  const auto enqueue = [&solver, n, room, pivots] {
    check(
        cusolverDnXgetrf(solver.handle(), solver.parameters(), n, n, CUDA_R_64F, solver.matrix(), n,
                         static_cast<std::int64_t*>(pivots.get()), CUDA_R_64F, room.on_device.get(),
                         room.device_bytes, room.on_host->data(), room.host_bytes, solver.info()),
        "cusolverDnXgetrf");
  };
  return {enqueue, collect_pivots<std::int64_t>(pivots)};
}

VendorCall legacy_call(Solver& solver) {
  const auto n = static_cast<int>(solver.order());
  int size = 0;
  check(cusolverDnDgetrf_bufferSize(solver.handle(), n, n, solver.matrix(), n, &size),
        "cusolverDnDgetrf_bufferSize");
  const auto pivots = allocate_on_device(n * sizeof(int));
  const auto enqueue = [&solver, n, pivots, room = allocate_on_device(size * sizeof(double))] {
    check(cusolverDnDgetrf(solver.handle(), n, n, solver.matrix(), n,
                           static_cast<double*>(room.get()), static_cast<int*>(pivots.get()),
                           solver.info()),
          "cusolverDnDgetrf");
  };
  return {enqueue, collect_pivots<int>(pivots)};
}

}  // namespace

const Routine getrf{
    .name = "getrf",
    .flops = [](Index order) { return 2 * cube(order) / 3; },
    .fill = [](Problem& problem) { fill_with(problem.result(), noise); },
    .scaled_residual = scaled_residual,
    .run_furl = run_furl,
    .vendor_calls = both_interfaces<generic_call, legacy_call>,
};

}  // namespace furl::gpu_bench
