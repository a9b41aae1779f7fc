// The steps of QR on tiles. The formulas are those of QR, and of Q on the left. A block of
// reflectors is H = I - V T V^H, with an upper triangular T. Steps that take a `where` run on the
// `host` or on a CudaStream, and the others on the host.
#pragma once

#include <furl/cuda_stream.hpp>

#include "kernels/blas.hpp"

namespace furl::la::qr {

/// What the tasks of one graph have in common.
struct Reflection {
  /// H or H^H, which is what a factorisation applies.
  Op op = Op::adjoint;
  /// Whether the tiles of the factored matrix are stored as their adjoints, as in LQ.
  bool v_is_adjoint = false;
  /// The same for the matrix that is multiplied, as when Q is on its right.
  bool c_is_adjoint = false;
};

/// The tile kernels work on a pair: `low`, whose columns become the vectors, under `top`, whose
/// triangle becomes R. `t` has as many rows as an inner block has reflectors, and holds the blocks'
/// T factors side by side.
enum class Shape {
  head,      ///< geqrt and unmqr: there is no `top`, and `low` also gets R.
  square,    ///< tsqrt and tsmqr.
  triangle,  ///< ttqrt and ttmqr: only the upper trapezoid of `low` counts.
};

inline Shape victim(bool is_head) { return is_head ? Shape::triangle : Shape::square; }

template <Scalar T>
void factor(Reflection how, Shape shape, Tile<T> top, Tile<T> low, Tile<T> t);

/// Multiplies another pair by op(H), given the `low` and `t` of factor().
template <Scalar T, typename Where>
void apply(Where& where, Reflection how, Shape shape, ConstTile<T> v, ConstTile<T> t, Tile<T> top,
           Tile<T> low);

/// The same two for one inner block. `v` and `t`, and the pair that is factored, are the strips of
/// their tiles that begin at column `first`.
template <Scalar T>
void factor_strip(Reflection how, Shape shape, Index first, Tile<T> top, Tile<T> low, Tile<T> t);
template <Scalar T>
void apply_strip(Reflection how, Shape shape, Index first, ConstTile<T> v, ConstTile<T> t,
                 Tile<T> top, Tile<T> low);

/// Factors a whole panel as one block, whose order is that of `t`, and whose diagonal is `tau`.
template <Scalar T>
void factor_panel(Host where, Tile<T> panel, Tile<T> t);
template <Scalar T>
void factor_panel(CudaStream& where, Tile<T> panel, Tile<T> t);

/// Finds `t` again from a copy of the factored panel, whose R it may overwrite. `tau` is on the
/// host.
template <Scalar T>
void rebuild_t(Host where, Tile<T> panel, const T* tau, Tile<T> t);
template <Scalar T>
void rebuild_t(CudaStream& where, Tile<T> panel, const T* tau, Tile<T> t);

/// w = V^H c + beta w, for a tile of such a panel. `w` is stored as `c` is.
template <Scalar T, typename Where>
void project(Where& where, Reflection how, bool is_diagonal, ConstTile<T> v, ConstTile<T> c,
             Real<T> beta, Tile<T> w);

/// w = op(T) w.
template <Scalar T, typename Where>
void weigh(Where& where, Reflection how, ConstTile<T> t, Tile<T> w);

/// c -= V w.
template <Scalar T, typename Where>
void subtract(Where& where, Reflection how, bool is_diagonal, ConstTile<T> v, ConstTile<T> w,
              Tile<T> c);

}  // namespace furl::la::qr
