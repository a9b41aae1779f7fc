// By halves, as in Elmroth and Gustavson, "Applying recursion to serial and parallel QR
// factorization leads to better performance" (2000), down to a strip that stays in the cache.
#include "kernels/householder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/lapacke.hpp"
#include "kernels/slim.hpp"

namespace furl::la::qr {
namespace {

constexpr Index widest_strip = 24;
constexpr Index narrowest_strip = 8;

template <Scalar T>
bool is_one_strip(Tile<T> a) {
  constexpr Index strip_bytes = 96 << 10;
  return a.columns <= narrowest_strip ||
         (a.columns <= widest_strip && a.size() * Index{sizeof(T)} <= strip_bytes);
}

Index first_half(Index columns) {
  const Index unit = columns >= 2 * widest_strip ? widest_strip : narrowest_strip;
  return (columns / unit + 1) / 2 * unit;
}

// LAPACK's larfg, whose careful norm is slow, and needed only near the ends of the range.
template <Scalar T>
T make_reflector(T& alpha, Tile<T> x) {
  using Limits = std::numeric_limits<Real<T>>;
  T square{};
  slim::dots<T>(x, x.data, &square);
  const Real<T> below = std::real(square);
  const Real<T> all = below + std::norm(alpha);
  if (!(below > Limits::min() / Limits::epsilon() && all < Limits::max() * Limits::epsilon())) {
    T tau{};
    FURL_LAPACKE(T, larfg)(vendor::narrow(x.rows + 1), &alpha, x.data, 1, &tau);
    return tau;
  }
  const Real<T> beta = -std::copysign(std::sqrt(all), std::real(alpha));
  const T scale = T{1} / (alpha - beta);
  FURL_CBLAS(T, scal)(vendor::narrow(x.rows), scalar(scale), x.data, 1);
  return (beta - std::exchange(alpha, beta)) / beta;
}

// Completes column j of T, given V^H v in `products`.
template <Scalar T>
void extend(Tile<T> t, Index j, T tau, const T* products) {
  T* const column = &t(0, j);
  for (Index p = 0; p < j; ++p) {
    const T factor = -tau * products[p];
    for (Index i = 0; i < p; ++i) column[i] += t(i, p) * factor;
    column[p] = t(p, p) * factor;
  }
  column[j] = tau;
}

// A column at a time. If `r` is not above `b`, it is its top.
template <Scalar T>
void factor_strip(Tile<T> r, Tile<T> b, bool is_stacked, Tile<T> t) {
  std::array<T, widest_strip> products;
  for (Index j = 0; j < b.columns; ++j) {
    const Tile<T> below = is_stacked ? b : block(b, j + 1, 0, b.rows - j - 1, b.columns);
    const Tile<T> v = block(below, 0, j, below.rows, 1);
    const T tau = make_reflector(r(j, j), v);
    slim::dots<T>(below, v.data, products.data());
    for (Index p = 0; !is_stacked && p < j; ++p) products[p] += conjugate(r(j, p));
    extend(t, j, tau, products.data());
    if (tau == T{}) continue;
    for (Index p = j + 1; p < b.columns; ++p) {
      products[p] = -conjugate(tau) * (r(j, p) + conjugate(products[p]));
      r(j, p) += products[p];
    }
    slim::add_multiples<T>(v.data, products.data() + j + 1,
                           block(below, 0, j + 1, below.rows, b.columns - j - 1));
  }
}

// A triangle with its zeros written out. That copy is cheaper than trmm is.
template <Scalar T>
Scratch<T> upper_triangle(ConstTile<T> t) {
  Scratch<T> whole = scratch<T>(host, t.rows, t.rows);
  blas::laset<T>(host, Part::lower, 0, 0, whole);
  blas::geadd<T>(host, Part::upper, Op::none, 1, t, 0, whole);
  return whole;
}

// Completes the T of two blocks, the first of order `half`, given V1^H V2 between their own.
template <Scalar T>
void join(Tile<T> t, Index half) {
  const Index rest = t.columns - half;
  const Tile<T> corner = block(t, 0, half, half, rest);
  const Scratch<T> partial = scratch<T>(host, half, rest);
  blas::gemm<T>(host, Op::none, Op::none, -1, upper_triangle<T>(block(t, 0, 0, half, half)), corner,
                0, partial);
  blas::gemm<T>(host, Op::none, Op::none, 1, partial,
                upper_triangle<T>(block(t, half, half, rest, rest)), 0, corner);
}

// Multiplies `top`, if there is one, and `low` by H^H, whose vectors are the identity above `v`.
template <Scalar T>
void reflect(ConstTile<T> v, ConstTile<T> t, Tile<T> top, Tile<T> low) {
  const Scratch<T> sums = scratch<T>(host, t.rows, low.columns);
  const Scratch<T> weighted = scratch<T>(host, t.rows, low.columns);
  if (top) blas::geadd<T>(host, Part::all, Op::none, 1, top, 0, sums);
  blas::gemm<T>(host, Op::adjoint, Op::none, 1, v, low, top ? 1 : 0, sums);
  blas::gemm<T>(host, Op::adjoint, Op::none, -1, upper_triangle<T>(t), sums, 0, weighted);
  if (top) blas::geadd<T>(host, Part::all, Op::none, 1, weighted, 1, top);
  blas::gemm<T>(host, Op::none, Op::none, 1, v, weighted, 1, low);
}

// Calls `use` while the vectors in `a` have their ones and zeros in the place of R.
template <Scalar T>
void with_bare_vectors(Tile<T> a, const auto& use) {
  const Tile<T> top = block(a, 0, 0, a.columns, a.columns);
  const Scratch<T> r = upper_triangle<T>(top);
  blas::laset<T>(host, Part::upper, 0, 1, top);
  use();
  blas::geadd<T>(host, Part::upper, Op::none, 1, r, 0, top);
}

}  // namespace

template <Scalar T>
void factor_alone(Tile<T> a, Tile<T> t) {
  const Index order = std::min(a.rows, a.columns);
  if (order == a.columns && is_one_strip(a)) return factor_strip(a, a, false, t);
  const Index half = order < a.columns ? order : first_half(order);
  const Tile<T> left = block(a, 0, 0, a.rows, half);
  const Tile<T> left_t = block(t, 0, 0, half, half);
  factor_alone(left, left_t);
  with_bare_vectors(
      left, [&] { reflect<T>(left, left_t, {}, block(a, 0, half, a.rows, a.columns - half)); });
  if (half == order) return;
  const Index rest = order - half;
  const Tile<T> right = block(a, half, half, a.rows - half, rest);
  factor_alone(right, block(t, half, half, rest, rest));
  with_bare_vectors(right, [&] {
    blas::gemm<T>(host, Op::adjoint, Op::none, 1, block(a, half, 0, right.rows, half), right, 0,
                  block(t, 0, half, half, rest));
  });
  join(block(t, 0, 0, order, order), half);
}

template <Scalar T>
void factor_stacked(Tile<T> r, Tile<T> b, Tile<T> t) {
  if (is_one_strip(b)) return factor_strip(r, b, true, t);
  const Index half = first_half(b.columns);
  const Index rest = b.columns - half;
  const Tile<T> left = block(b, 0, 0, b.rows, half);
  const Tile<T> right = block(b, 0, half, b.rows, rest);
  const Tile<T> left_t = block(t, 0, 0, half, half);
  factor_stacked(block(r, 0, 0, half, half), left, left_t);
  reflect<T>(left, left_t, block(r, 0, half, half, rest), right);
  factor_stacked(block(r, half, half, rest, rest), right, block(t, half, half, rest, rest));
  blas::gemm<T>(host, Op::adjoint, Op::none, 1, left, right, 0, block(t, 0, half, half, rest));
  join(t, half);
}

template <Scalar T>
void join_all(Tile<T> t) {
  if (t.columns <= widest_strip) {
    std::array<T, widest_strip> products;
    for (Index j = 0; j < t.columns; ++j) {
      std::copy_n(&t(0, j), j, products.data());
      extend(t, j, t(j, j), products.data());
    }
    return;
  }
  const Index half = first_half(t.columns);
  join_all(block(t, 0, 0, half, half));
  join_all(block(t, half, half, t.columns - half, t.columns - half));
  join(t, half);
}

#define FURL_INSTANTIATE(T)                                \
  template void factor_alone(Tile<T>, Tile<T>);            \
  template void factor_stacked(Tile<T>, Tile<T>, Tile<T>); \
  template void join_all(Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::qr
