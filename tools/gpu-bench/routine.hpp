// What gpu-bench needs to know about a routine. To add one, write a file like potrf.cpp and list
// it in `routines` below.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include <furl/context.hpp>
#include <furl/tiled_matrix.hpp>

#include "host_matrix.hpp"
#include "solver.hpp"

namespace furl::gpu_bench {

/// A correct result's scaled residual is below this, which is HPL's limit.
constexpr double residual_limit = 16;

/// The least rates that Furl aims at, as multiples of another.
struct Goals {
  double of_cusolver_with_copies;
  double of_cusolver_resident;
  double small_pool_of_own;
};

/// Enqueues cuSOLVER's routine, and owns its workspace.
using SolverCall = std::function<void()>;

struct Routine {
  const char* name;
  Part part;
  Goals goals;
  double (*flops)(Index order);
  void (*fill)(HostMatrix& a);
  /// Of the result in `a`, in O(order^2) operations.
  double (*scaled_residual)(HostMatrix& a);
  void (*run_furl)(Context& context, TiledMatrix<double>& a);
  /// One for each of cuSOLVER's interfaces. The fastest counts.
  std::vector<SolverCall> (*solver_calls)(Solver& solver);
};

extern const Routine potrf;

inline constexpr std::array routines{&potrf};

}  // namespace furl::gpu_bench
