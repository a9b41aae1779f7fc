#include "routines.hpp"

#include <furl/la/blas.hpp>
#include <furl/la/cholesky.hpp>
#include <furl/la/qr.hpp>
#include <furl/la/tuning.hpp>

namespace furl::sim {
namespace {

la::Family family_of(const std::string& routine) {
  if (routine == "potrf") return la::Family::cholesky;
  return routine == "geqrf" ? la::Family::qr : la::Family::blas;
}

template <Scalar T>
void run(Context& context, const Problem& problem) {
  const Index tile = problem.tile ? *problem.tile
                                  : la::default_tile<T>(context, family_of(problem.routine),
                                                        problem.order.value_or(0));
  const Index order = problem.order.value_or(problem.tiles.value_or(0) * tile);
  const MatrixSpec spec{
      .rows = order, .columns = order, .tile_rows = tile, .grid{problem.grid_rows}};
  TiledMatrix<T> a(context, spec);
  if (problem.routine == "potrf") {
    static_cast<void>(la::potrf(context, la::Uplo::lower, a));
  } else if (problem.routine == "geqrf") {
    static_cast<void>(la::geqrf(context, a));
  } else {
    const TiledMatrix<T> b(context, spec);
    TiledMatrix<T> c(context, spec);
    la::gemm<T>(context, la::Op::none, la::Op::none, 1, a, b, 1, c);
  }
}

}  // namespace

bool is_routine(const std::string& name) {
  return name == "potrf" || name == "geqrf" || name == "gemm";
}

void run_routine(Context& context, const Problem& problem) {
  problem.precision == 's' ? run<float>(context, problem) : run<double>(context, problem);
}

}  // namespace furl::sim
