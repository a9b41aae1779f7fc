// The probe for the graph that `furlc from-loops` derives from cholesky.cpp.
#include <furl/la/tuning.hpp>

#include "cholesky.jdf.hpp"
#include "probes.hpp"
#include "problem.hpp"

namespace furl::bench {

Figures derived_factor(Trial trial) {
  Context context({.gpus = 0});
  if (trial.tile == 0)
    trial.tile = la::default_tile<double>(context, la::Family::cholesky, trial.n);
  TiledMatrix<double> matrix(context, trial.spec());
  const double seconds = Problem(trial.routine, matrix).solve(trial.repeats, [&] {
    if (context.ranks() > 1) context.barrier();
    return seconds_of([&] { context.run(cholesky_graph(matrix)); });
  });
  if (context.rank() != 0) return {};
  return {{"seconds", seconds}, {"tile", static_cast<double>(matrix.mb)}};
}

}  // namespace furl::bench
