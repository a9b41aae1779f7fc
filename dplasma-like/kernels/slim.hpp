// Products with a single column or row, as the innermost steps of a panel need them.
#pragma once

#include "kernels/blas.hpp"
#include "kernels/packed/choice.hpp"

namespace furl::la::slim {

/// results = a^H x.
template <Scalar T>
void dots(ConstTile<T> a, const T* x, T* results) {
  const auto& own = packed::chosen<T>();
  if (own && a.rows >= (*own)->lanes) return (*own)->dots(a, x, results);
  blas::gemm<T>(host, Op::adjoint, Op::none, 1, a, {x, a.rows, 1, a.ld}, 0,
                {results, a.columns, 1, a.columns});
}

/// y += a x.
template <Scalar T>
void add_combination(ConstTile<T> a, const T* x, T* y) {
  const auto& own = packed::chosen<T>();
  if (own && a.rows >= (*own)->lanes) return (*own)->add_combination(a, x, y);
  blas::gemm<T>(host, Op::none, Op::none, 1, a, {x, a.columns, 1, a.columns}, 1,
                {y, a.rows, 1, a.ld});
}

/// a += x factors^T.
template <Scalar T>
void add_multiples(const T* x, const T* factors, Tile<T> a) {
  const auto& own = packed::chosen<T>();
  if (own && a.rows >= (*own)->lanes) return (*own)->add_multiples(x, factors, a);
  blas::gemm<T>(host, Op::none, Op::none, 1, {x, a.rows, 1, a.ld}, {factors, 1, a.columns, 1}, 1,
                a);
}

}  // namespace furl::la::slim
