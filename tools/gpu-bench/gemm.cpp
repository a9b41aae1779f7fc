// C += A B.
#include <furl/la/blas.hpp>

#include "numbers.hpp"
#include "routine.hpp"

namespace furl::gpu_bench {
namespace {

enum Operand { c, a, b };

auto entries_of(Operand operand, Index n) {
  return [shift = operand * n](Index i, Index j) { return noise(i, shift + j); };
}

void fill(Problem& problem) {
  for (const Operand operand : {c, a, b}) {
    fill_with(problem.matrices[operand], entries_of(operand, problem.order()));
  }
}

// The result times x, against C x + A (B x).
double scaled_residual(Problem& problem) {
  const Index n = problem.order();
  const std::vector<double> x = test_vector(n);
  const std::vector<double> expected = sum_of(
      {product(entries_of(c, n), x), product(entries_of(a, n), product(entries_of(b, n), x))});
  const auto whole = [](Index /*i*/, Index /*j*/, double entry) { return entry; };
  return scaled_distance(product(problem.result(), whole, x), expected);
}

void run_furl(Context& context, Operands& operands, Problem& /*problem*/) {
  la::gemm(context, la::Op::none, la::Op::none, 1, operands[a], operands[b], 1, operands[c]);
}

std::vector<VendorCall> vendor_calls(Solver& solver) {
  const auto enqueue = [&solver, n = static_cast<int>(solver.order())] {
    const double one = 1;
    check(cublasDgemm(solver.cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, solver.matrix(a), n,
                      solver.matrix(b), n, &one, solver.matrix(c), n),
          "cublasDgemm");
  };
  return {{.enqueue = enqueue}};
}

}  // namespace

const Routine gemm{
    .name = "gemm",
    .vendor = "cuBLAS",
    .operands = 3,
    .flops = [](Index order) { return 2 * cube(order); },
    .fill = fill,
    .scaled_residual = scaled_residual,
    .run_furl = run_furl,
    .vendor_calls = vendor_calls,
};

}  // namespace furl::gpu_bench
