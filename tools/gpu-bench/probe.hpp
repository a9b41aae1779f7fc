// Measures one row, in a process of its own: a hang or a ruined CUDA context then costs only that.
#pragma once

#include "furl-bench/probes.hpp"
#include "plan.hpp"

namespace furl::gpu_bench {

/// Runs the row once to warm up and then `runs` times. Gives the median `seconds`, their `spread`
/// over the median, and the worst `residual` of all runs. For Furl it adds the last run's
/// `cpu_tasks`, `gpu_tasks`, `nested_tasks`, `tiles_in` and `tiles_out`.
bench::Figures probe(const Row& row, int runs);

}  // namespace furl::gpu_bench
