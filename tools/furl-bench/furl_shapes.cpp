// The four graph shapes on Furl.
#include <sys/resource.h>

#include <stdexcept>

#include "chain.jdf.hpp"
#include "cholesky_shape.jdf.hpp"
#include "independent.jdf.hpp"
#include "probes.hpp"
#include "stencil.jdf.hpp"

namespace furl::bench {

double peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<double>(usage.ru_maxrss);
}

Index tasks_in(const std::string& shape, Index n) {
  if (shape == "chain" || shape == "independent") return n;
  if (shape == "stencil") return 64 * n;
  if (shape == "cholesky_shape") return n * (n + 1) * (n + 2) / 6;
  throw std::invalid_argument("there is no shape " + shape);
}

Figures furl_shape(const std::string& shape, Index n, int threads) {
  Context context({.threads = threads, .gpus = 0});
  const Index side = shape == "cholesky_shape" ? n : 2;
  TiledMatrix<double> matrix(context, {.rows = side, .columns = side, .tile_rows = 1});
  const double seconds = seconds_of([&] {
    if (shape == "chain") context.run(chain_graph(matrix, n));
    if (shape == "independent") context.run(independent_graph(matrix, n));
    if (shape == "stencil") context.run(stencil_graph(matrix, n));
    if (shape == "cholesky_shape") context.run(cholesky_shape_graph(matrix));
  });
  const bool lost_a_step = shape == "chain" && *matrix.tile(0, 0) != static_cast<double>(n);
  if (lost_a_step || context.statistics().tasks != tasks_in(shape, n)) {
    throw std::runtime_error("Furl did not run every task of " + shape);
  }
  return {{"seconds", seconds}, {"peak_bytes", peak_memory_bytes()}};
}

}  // namespace furl::bench
