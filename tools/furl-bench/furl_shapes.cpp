// The graph shapes on Furl.
#include <stdexcept>

#include "chain.jdf.hpp"
#include "cholesky_shape.jdf.hpp"
#include "exchange.jdf.hpp"
#include "independent.jdf.hpp"
#include "probes.hpp"
#include "shapes.hpp"
#include "stencil.jdf.hpp"
#include "tree.jdf.hpp"

namespace furl::bench {
namespace {

double run_shape(Context& context, const ShapeTrial& trial) {
  const std::string& shape = trial.shape;
  const Index n = trial.n;
  const Index side = shape == "cholesky_shape" ? n : 2;
  // One column of ranks, so that every step of the chain changes rank.
  TiledMatrix<double> matrix(
      context, {.rows = side, .columns = side, .tile_rows = 1, .grid{context.ranks()}});
  const double seconds = seconds_of([&] {
    if (shape == "chain") context.run(chain_graph(matrix, n, trial.iterations));
    if (shape == "independent") context.run(independent_graph(matrix, n, trial.iterations));
    if (shape == "stencil") context.run(stencil_graph(matrix, n, trial.iterations));
    if (shape == "cholesky_shape") context.run(cholesky_shape_graph(matrix, trial.iterations));
  });
  if (shape == "chain" && matrix.gather()[(n - 1) % 2] != static_cast<double>(n)) {
    throw std::runtime_error("Furl lost a step of the chain");
  }
  return seconds;
}

double run_pattern(Context& context, const ShapeTrial& trial) {
  Vector<Payload> last(context, pattern_width);
  const double seconds = seconds_of([&] {
    if (trial.shape == "metg_tree") return context.run(tree_graph(last, trial.n, trial.iterations));
    const Index levels = trial.shape == "metg_fft" ? pattern_levels : 1;
    context.run(exchange_graph(last, trial.n, levels, trial.iterations));
  });
  if (!std::ranges::equal(last.gather(), last_row_of(trial.shape, trial.n))) {
    throw std::runtime_error("Furl's result of " + trial.shape + " is wrong");
  }
  return seconds;
}

}  // namespace

// Not by getrusage(), whose peak includes that of the program that started this one.
Figures furl_shape(const ShapeTrial& trial) {
  const Index expected = tasks_in(trial.shape, trial.n) * trial.repeats;
  Context context({.threads = trial.threads, .gpus = 0});
  const auto run = is_pattern(trial.shape) ? run_pattern : run_shape;
  const double seconds = warm_median_of(trial.repeats, [&] { return run(context, trial); });
  std::array tasks{context.statistics().tasks};
  context.all_reduce(tasks, Reduction::sum);
  if (tasks[0] != expected) throw std::runtime_error("Furl lost tasks of " + trial.shape);
  if (context.rank() != 0) return {};
  return {{"seconds", seconds}, {"peak_bytes", peak_memory_bytes()}};
}

}  // namespace furl::bench
