// What gpu-bench needs to know about a routine. To add one, write a file like potrf.cpp, declare it
// below, and give it rows in plan.cpp.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include <furl/context.hpp>
#include <furl/tiled_matrix.hpp>

#include "problem.hpp"
#include "solver.hpp"

namespace furl::gpu_bench {

/// A correct result's scaled residual is below this, which is HPL's limit.
constexpr double residual_limit = 16;

/// The least rates that Furl aims at, as multiples of another.
struct Goals {
  double of_vendor_with_copies;
  double of_vendor_resident;
  double small_pool_of_own;
};

struct VendorCall {
  /// It owns the routine's workspace.
  std::function<void()> enqueue;
  /// When that has ended, fetches what it leaves beside the matrix.
  std::function<void(Problem&)> collect = [](Problem& /*problem*/) {};
};

template <auto generic_call, auto legacy_call>
std::vector<VendorCall> both_interfaces(Solver& solver) {
  std::vector calls{generic_call(solver)};
  if (solver.fits_32_bits()) calls.push_back(legacy_call(solver));
  return calls;
}

/// The problem's matrices, as Furl sees them.
using Operands = std::vector<TiledMatrix<double>>;
using FurlCall = void (*)(Context& context, Operands& operands, Problem& problem);

struct Routine {
  const char* name;
  const char* vendor = "cuSOLVER";
  int operands = 1;
  Part part = Part::whole_square;
  std::optional<Goals> goals{};
  double (*flops)(Index order);
  void (*fill)(Problem& problem);
  /// Of the result, in O(order^2) operations.
  double (*scaled_residual)(Problem& problem);
  FurlCall run_furl;
  FurlCall run_furl_by_panels = nullptr;
  /// One for each of the vendor's interfaces. The fastest counts.
  std::vector<VendorCall> (*vendor_calls)(Solver& solver);
};

extern const Routine potrf;
extern const Routine getrf;
extern const Routine geqrf;
extern const Routine gemm;

inline constexpr std::array routines{&potrf, &getrf, &geqrf, &gemm};

}  // namespace furl::gpu_bench
