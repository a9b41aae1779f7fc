// The QR factorization: by tiles, or by whole panels in LAPACK's format, which is also cuSOLVER's.
#include <cmath>

#include <furl/la/qr.hpp>

#include "numbers.hpp"
#include "routine.hpp"

namespace furl::gpu_bench {
namespace {

// |A x - Q (R x)| / (n eps |A x|), and how much Q changes the length, in the same units.
double scaled_residual(Problem& problem) {
  const std::vector<double> x = test_vector(problem.order());
  const std::vector<double> expected = product(noise, x);
  std::vector<double> found = product(problem.result(), upper, x);
  const double stretch = std::abs(length(found) / length(expected) - 1);
  problem.apply_q(found);
  return scaled_distance(found, expected) + in_roundings(stretch, problem.order());
}

void use_lapack_format(Problem& problem, std::vector<double> tau) {
  problem.apply_q = [&a = problem.result(), tau = std::move(tau)](std::vector<double>& x) {
    for (Index j = a.order() - 1; j >= 0; --j) {
      double dot = 0;
      a.walk_down(j, j, [&](Index i, double v) { dot += (i == j ? 1 : v) * x[i]; });
      const double factor = tau.at(j) * dot;
      a.walk_down(j, j, [&](Index i, double v) { x[i] -= factor * (i == j ? 1 : v); });
    }
  };
}

// Only the library knows this format.
void run_furl(Context& context, Operands& operands, Problem& problem) {
  TiledMatrix<double>& a = operands[0];
  problem.apply_q = [&context, &a, reflectors = la::geqrf(context, a)](std::vector<double>& x) {
    TiledMatrix<double> column(context, {.rows = a.m, .columns = 1, .tile_rows = a.mb},
                               std::span(x));
    la::unmqr(context, la::Side::left, la::Op::none, a, reflectors, column);
  };
}

void run_furl_by_panels(Context& context, Operands& operands, Problem& problem) {
  std::vector<double> tau;
  la::geqrf(context, operands[0], tau);
  use_lapack_format(problem, std::move(tau));
}

auto collect_tau(const std::shared_ptr<void>& tau) {
  return [tau](Problem& problem) {
    use_lapack_format(problem, download<double>(tau.get(), problem.order()));
  };
}

VendorCall generic_call(Solver& solver) {
  const Index n = solver.order();
  const auto tau = allocate_on_device(n * sizeof(double));
  Workspace room;
  check(cusolverDnXgeqrf_bufferSize(solver.handle(), solver.parameters(), n, n, CUDA_R_64F,
                                    solver.matrix(), n, CUDA_R_64F, tau.get(), CUDA_R_64F,
                                    &room.device_bytes, &room.host_bytes),
        "cusolverDnXgeqrf_bufferSize");
  room.allocate();
  const auto enqueue = [&solver, n, room, tau] {
    check(cusolverDnXgeqrf(solver.handle(), solver.parameters(), n, n, CUDA_R_64F, solver.matrix(),
                           n, CUDA_R_64F, tau.get(), CUDA_R_64F, room.on_device.get(),
                           room.device_bytes, room.on_host->data(), room.host_bytes, solver.info()),
          "cusolverDnXgeqrf");
  };
  return {enqueue, collect_tau(tau)};
}

VendorCall legacy_call(Solver& solver) {
  const auto n = static_cast<int>(solver.order());
  int size = 0;
  check(cusolverDnDgeqrf_bufferSize(solver.handle(), n, n, solver.matrix(), n, &size),
        "cusolverDnDgeqrf_bufferSize");
  const auto tau = allocate_on_device(n * sizeof(double));
  const auto enqueue = [&solver, n, size, tau, room = allocate_on_device(size * sizeof(double))] {
    check(
        cusolverDnDgeqrf(solver.handle(), n, n, solver.matrix(), n, static_cast<double*>(tau.get()),
                         static_cast<double*>(room.get()), size, solver.info()),
        "cusolverDnDgeqrf");
  };
  return {enqueue, collect_tau(tau)};
}

}  // namespace

const Routine geqrf{
    .name = "geqrf",
    .flops = [](Index order) { return 4 * cube(order) / 3; },
    .fill = [](Problem& problem) { fill_with(problem.result(), noise); },
    .scaled_residual = scaled_residual,
    .run_furl = run_furl,
    .run_furl_by_panels = run_furl_by_panels,
    .vendor_calls = both_interfaces<generic_call, legacy_call>,
};

}  // namespace furl::gpu_bench
