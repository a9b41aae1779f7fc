// gemm, hemm, herk and their kin, on whole matrices and on the sub-tiles of a task. A `runner` is
// the Context of the one or the Nested of the other.
#include <string_view>

#include <furl/la/blas.hpp>

#include "algorithms/aligned.hpp"
#include "algorithms/arguments.hpp"
#include "kernels/scalars.hpp"
#include "product.jdf.hpp"
#include "scale.jdf.hpp"

namespace furl::la {
namespace {

// The graph knows a lower triangle, a symmetric factor on the left, and a narrow result whose large
// factor is on the left. The others are their transposes.
template <Scalar T>
void run_product(auto& runner, Product<T> product, const TiledMatrix<T>& a, const TiledMatrix<T>& b,
                 TiledMatrix<T>& c) {
  const bool is_upper = product.uplo == Uplo::upper;
  const bool mirrors = product.form == Form::symmetric_a || product.form == Form::symmetric_b;
  product.is_transposed = product.is_triangle() ? is_upper
                          : mirrors             ? product.form == Form::symmetric_b
                                                : c.m < c.n;
  const auto view = [&](const TiledMatrix<T>& matrix, Op op) {
    return View(matrix).transposed_if((op != Op::none) != product.is_transposed);
  };
  View left = view(a, product.op_a);
  View right = view(b, product.op_b);
  if (product.is_transposed) std::swap(left, right);
  if (mirrors) left = View(left.matrix()).transposed_if(is_upper);

  if (c.m == 0 || c.n == 0) return;
  if (product.alpha != T{} && left.n > 0) {
    runner.run(ProductGraph<T>({left, mirrors}, right, view(c, Op::none), product));
  } else if (product.beta != T{1}) {
    runner.run(ScaleGraph<T>(view(c, Op::none), product));
  }
}

template <Scalar T>
void run_hemm(auto& runner, Symmetry symmetry, Side side, Uplo uplo, T alpha,
              const TiledMatrix<T>& a, const TiledMatrix<T>& b, T beta, TiledMatrix<T>& c) {
  const bool is_left = side == Side::left;
  const Form form = is_left ? Form::symmetric_a : Form::symmetric_b;
  run_product<T>(runner, {alpha, beta, Op::none, Op::none, form, symmetry, uplo}, is_left ? a : b,
                 is_left ? b : a, c);
}

// `form` is rank_k, for which `b` is `a`, or rank_2k_first.
template <Scalar T>
void run_rank_update(auto& runner, Form form, Symmetry symmetry, Uplo uplo, Op op, T alpha,
                     const TiledMatrix<T>& a, const TiledMatrix<T>& b, T beta, TiledMatrix<T>& c) {
  const Op op_a = op == Op::none ? Op::none : mirror_op(symmetry);
  const Op op_b = op == Op::none ? mirror_op(symmetry) : Op::none;
  run_product<T>(runner, {alpha, beta, op_a, op_b, form, symmetry, uplo}, a, b, c);
  if (form == Form::rank_k) return;
  if (symmetry == Symmetry::hermitian) alpha = conjugate(alpha);
  run_product<T>(runner, {alpha, 1, op_a, op_b, Form::rank_2k_second, symmetry, uplo}, b, a, c);
}

template <Scalar T>
void symmetric_product(Context& context, std::string_view routine, Symmetry symmetry, Side side,
                       Uplo uplo, T alpha, const TiledMatrix<T>& a, const TiledMatrix<T>& b, T beta,
                       TiledMatrix<T>& c) {
  const Call call{routine, {{"side", side}, {"uplo", uplo}, {"alpha", alpha}, {"beta", beta}}};
  check_arguments(context, call, {{"a", a}, {"b", b}}, {{"c", c}}, [&](const Require& require) {
    require.square({"a", a});
    require.same(rows({"a", a}), side == Side::left ? rows({"b", b}) : columns({"b", b}));
    require.same(rows({"b", b}), rows({"c", c}));
    require.same(columns({"b", b}), columns({"c", c}));
  });
  on_aligned([&](auto& x, auto& y,
                 auto& z) { run_hemm(context, symmetry, side, uplo, alpha, x, y, beta, z); },
             a, b, c);
}

// `b` is null for a rank-k update.
template <Scalar T>
void rank_update(Context& context, std::string_view routine, Symmetry symmetry, Uplo uplo, Op op,
                 T alpha, const TiledMatrix<T>& a, const TiledMatrix<T>* b, T beta,
                 TiledMatrix<T>& c) {
  const Argument second("b", b != nullptr ? *b : a);
  const Call call{routine, {{"uplo", uplo}, {"op", op}, {"alpha", alpha}, {"beta", beta}}};
  check_arguments(context, call, {{"a", a}, second}, {{"c", c}}, [&](const Require& require) {
    const Op refused = symmetry == Symmetry::hermitian ? Op::transpose : Op::adjoint;
    require.op_is_not(refused, op, !is_real<T>);
    require.square({"c", c});
    require.same(rows({"c", c}), rows({"a", a}, op));
    require.same(rows({"a", a}), rows(second));
    require.same(columns({"a", a}), columns(second));
  });
  const Form form = b != nullptr ? Form::rank_2k_first : Form::rank_k;
  const auto run = [&](const TiledMatrix<T>& x, const TiledMatrix<T>& y, TiledMatrix<T>& z) {
    run_rank_update(context, form, symmetry, uplo, op, alpha, x, y, beta, z);
  };
  if (b != nullptr) return on_aligned(run, a, *b, c);
  on_aligned([&](auto& x, auto& z) { run(x, x, z); }, a, c);
}

// Groups of `side` rows of op(tile), each of the full depth. A sub-tile of the result then takes
// one call, and no task waits for another.
template <Scalar T>
const TiledMatrix<T>& strips(const Split& where, Op op, Tile<const T> tile, Index side) {
  return op == Op::none ? where.nested.split(tile, side, tile.columns)
                        : where.nested.split(tile, tile.rows, side);
}

}  // namespace

template <Scalar T>
void gemm(Context& context, Op op_a, Op op_b, Factor<T> alpha, const TiledMatrix<T>& a,
          const TiledMatrix<T>& b, Factor<T> beta, TiledMatrix<T>& c) {
  const Call call{"gemm", {{"op_a", op_a}, {"op_b", op_b}, {"alpha", alpha}, {"beta", beta}}};
  check_arguments(context, call, {{"a", a}, {"b", b}}, {{"c", c}}, [&](const Require& require) {
    require.same(columns({"a", a}, op_a), rows({"b", b}, op_b));
    require.same(rows({"a", a}, op_a), rows({"c", c}));
    require.same(columns({"b", b}, op_b), columns({"c", c}));
  });
  const Product<T> product{alpha, beta, op_a, op_b};
  on_aligned([&](auto&... matrices) { run_product(context, product, matrices...); }, a, b, c);
}

template <Scalar T>
void hemm(Context& context, Side side, Uplo uplo, Factor<T> alpha, const TiledMatrix<T>& a,
          const TiledMatrix<T>& b, Factor<T> beta, TiledMatrix<T>& c) {
  symmetric_product(context, "hemm", Symmetry::hermitian, side, uplo, alpha, a, b, beta, c);
}

template <Scalar T>
void symm(Context& context, Side side, Uplo uplo, Factor<T> alpha, const TiledMatrix<T>& a,
          const TiledMatrix<T>& b, Factor<T> beta, TiledMatrix<T>& c) {
  symmetric_product(context, "symm", Symmetry::symmetric, side, uplo, alpha, a, b, beta, c);
}

template <Scalar T>
void herk(Context& context, Uplo uplo, Op op, Real<T> alpha, const TiledMatrix<T>& a, Real<T> beta,
          TiledMatrix<T>& c) {
  rank_update<T>(context, "herk", Symmetry::hermitian, uplo, op, alpha, a, nullptr, beta, c);
}

template <Scalar T>
void syrk(Context& context, Uplo uplo, Op op, Factor<T> alpha, const TiledMatrix<T>& a,
          Factor<T> beta, TiledMatrix<T>& c) {
  rank_update<T>(context, "syrk", Symmetry::symmetric, uplo, op, alpha, a, nullptr, beta, c);
}

template <Scalar T>
void her2k(Context& context, Uplo uplo, Op op, Factor<T> alpha, const TiledMatrix<T>& a,
           const TiledMatrix<T>& b, Real<T> beta, TiledMatrix<T>& c) {
  rank_update<T>(context, "her2k", Symmetry::hermitian, uplo, op, alpha, a, &b, beta, c);
}

template <Scalar T>
void syr2k(Context& context, Uplo uplo, Op op, Factor<T> alpha, const TiledMatrix<T>& a,
           const TiledMatrix<T>& b, Factor<T> beta, TiledMatrix<T>& c) {
  rank_update<T>(context, "syr2k", Symmetry::symmetric, uplo, op, alpha, a, &b, beta, c);
}

template <Scalar T>
void blas::gemm(const Split& where, Op op_a, Op op_b, Factor<T> alpha, ConstTile<T> a,
                ConstTile<T> b, Factor<T> beta, Tile<T> c) {
  const Index size = where.side_for(c);
  if (size == 0 || a.size() == 0) return gemm(host, op_a, op_b, alpha, a, b, beta, c);
  run_product<T>(where.nested, {alpha, beta, op_a, op_b}, strips(where, op_a, a, size),
                 strips(where, op_b == Op::none ? Op::transpose : Op::none, b, size),
                 where.nested.split(c, size));
}

template <Scalar T>
void blas::hemm(const Split& where, Symmetry symmetry, Side side, Uplo uplo, Factor<T> alpha,
                ConstTile<T> a, ConstTile<T> b, Factor<T> beta, Tile<T> c) {
  const Index size = where.side_for(c);
  if (size == 0) return hemm(host, symmetry, side, uplo, alpha, a, b, beta, c);
  Nested& nested = where.nested;
  run_hemm(nested, symmetry, side, uplo, alpha, nested.split(a, size), nested.split(b, size), beta,
           nested.split(c, size));
}

template <Scalar T>
void blas::herk(const Split& where, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha,
                ConstTile<T> a, Factor<T> beta, Tile<T> c) {
  const Index size = where.side_for(c);
  if (size == 0 || a.size() == 0) return herk(host, symmetry, uplo, op, alpha, a, beta, c);
  const TiledMatrix<T>& factor = strips(where, op, a, size);
  run_rank_update(where.nested, Form::rank_k, symmetry, uplo, op, alpha, factor, factor, beta,
                  where.nested.split(c, size));
}

template <Scalar T>
void blas::her2k(const Split& where, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha,
                 ConstTile<T> a, ConstTile<T> b, Factor<T> beta, Tile<T> c) {
  const Index size = where.side_for(c);
  if (size == 0 || a.size() == 0) return her2k(host, symmetry, uplo, op, alpha, a, b, beta, c);
  run_rank_update(where.nested, Form::rank_2k_first, symmetry, uplo, op, alpha,
                  strips(where, op, a, size), strips(where, op, b, size), beta,
                  where.nested.split(c, size));
}

template <typename T>
using In = const TiledMatrix<T>&;

#define FURL_INSTANTIATE(T)                                                                        \
  template void gemm<T>(Context&, Op, Op, T, In<T>, In<T>, T, TiledMatrix<T>&);                    \
  template void hemm<T>(Context&, Side, Uplo, T, In<T>, In<T>, T, TiledMatrix<T>&);                \
  template void symm<T>(Context&, Side, Uplo, T, In<T>, In<T>, T, TiledMatrix<T>&);                \
  template void herk<T>(Context&, Uplo, Op, Real<T>, In<T>, Real<T>, TiledMatrix<T>&);             \
  template void syrk<T>(Context&, Uplo, Op, T, In<T>, T, TiledMatrix<T>&);                         \
  template void her2k<T>(Context&, Uplo, Op, T, In<T>, In<T>, Real<T>, TiledMatrix<T>&);           \
  template void syr2k<T>(Context&, Uplo, Op, T, In<T>, In<T>, T, TiledMatrix<T>&);                 \
  template void blas::gemm<T>(const Split&, Op, Op, T, ConstTile<T>, ConstTile<T>, T, Tile<T>);    \
  template void blas::hemm<T>(const Split&, Symmetry, Side, Uplo, T, ConstTile<T>, ConstTile<T>,   \
                              T, Tile<T>);                                                         \
  template void blas::herk<T>(const Split&, Symmetry, Uplo, Op, T, ConstTile<T>, T, Tile<T>);      \
  template void blas::her2k<T>(const Split&, Symmetry, Uplo, Op, T, ConstTile<T>, ConstTile<T>, T, \
                               Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
