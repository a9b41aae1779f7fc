// trmm and trsm, on whole matrices and on the sub-tiles of a task.
#include <string_view>

#include <furl/la/blas.hpp>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "kernels/scalars.hpp"
#include "scale.jdf.hpp"
#include "trmm.jdf.hpp"
#include "trsm.jdf.hpp"

namespace furl::la {
namespace {

// The graphs know a lower triangle on the left. One on the right is its transpose, and an upper one
// is a lower one whose tiles are counted from the end. `runner` is a Context or a Nested.
template <typename Graph, Scalar T>
void run(auto& runner, Triangle<T> triangle, T alpha, const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  if (b.m == 0 || b.n == 0) return;
  if (alpha == T{}) return runner.run(ScaleGraph<T>(b, {.alpha = 0, .beta = 0}));
  const bool is_right = triangle.side == Side::right;
  const View factor = View(a).transposed_if((triangle.op != Op::none) != is_right);
  const bool is_upper = (triangle.uplo == Uplo::upper) != factor.is_transposed;
  runner.run(Graph(factor.reversed_if(is_upper, is_upper),
                   View(b).transposed_if(is_right).reversed_if(is_upper, false), triangle, alpha));
}

template <typename Graph, Scalar T>
void check_and_run(Context& context, std::string_view routine, Triangle<T> triangle, T alpha,
                   const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  const auto [side, uplo, op, diag] = triangle;
  const Call call{routine,
                  {{"side", side}, {"uplo", uplo}, {"op", op}, {"diag", diag}, {"alpha", alpha}}};
  check_arguments(context, call, {{"a", a}}, {{"b", b}}, [&](const Require& require) {
    require.square({"a", a});
    require.same(rows({"a", a}), triangle.side == Side::left ? rows({"b", b}) : columns({"b", b}));
  });
  on_aligned([&](auto&... matrices) { run<Graph>(context, triangle, alpha, matrices...); }, a, b);
}

}  // namespace

template <Scalar T>
void trmm(Context& context, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
          const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  check_and_run<TrmmGraph<T>, T>(context, "trmm", {side, uplo, op, diag}, alpha, a, b);
}

template <Scalar T>
void trsm(Context& context, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
          const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  check_and_run<TrsmGraph<T>, T>(context, "trsm", {side, uplo, op, diag}, alpha, a, b);
}

template <Scalar T>
void blas::trmm(const Split& where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
                ConstTile<T> a, Tile<T> b) {
  const Index size = where.side_for(b);
  if (size == 0) return trmm(host, side, uplo, op, diag, alpha, a, b);
  run<TrmmGraph<T>, T>(where.nested, {side, uplo, op, diag}, alpha, where.nested.split(a, size),
                       where.nested.split(b, size));
}

template <Scalar T>
void blas::trsm(const Split& where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha,
                ConstTile<T> a, Tile<T> b) {
  const Index size = where.side_for(b);
  if (size == 0) return trsm(host, side, uplo, op, diag, alpha, a, b);
  run<TrsmGraph<T>, T>(where.nested, {side, uplo, op, diag}, alpha, where.nested.split(a, size),
                       where.nested.split(b, size));
}

#define FURL_INSTANTIATE(T)                                                                  \
  template void trmm<T>(Context&, Side, Uplo, Op, Diag, T, const TiledMatrix<T>&,            \
                        TiledMatrix<T>&);                                                    \
  template void trsm<T>(Context&, Side, Uplo, Op, Diag, T, const TiledMatrix<T>&,            \
                        TiledMatrix<T>&);                                                    \
  template void blas::trmm<T>(const Split&, Side, Uplo, Op, Diag, T, ConstTile<T>, Tile<T>); \
  template void blas::trsm<T>(const Split&, Side, Uplo, Op, Diag, T, ConstTile<T>, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
