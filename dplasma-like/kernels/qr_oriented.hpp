// Tiles that may be stored as their adjoints. With them, the kernels that factor columns and
// multiply from the left also factor rows and multiply from the right.
#pragma once

#include "kernels/blas.hpp"
#include "kernels/cuda_blas.hpp"

namespace furl::la::qr {

template <typename T>
struct Oriented {
  Tile<T> stored;
  bool is_adjoint = false;

  [[nodiscard]] Index rows() const { return is_adjoint ? stored.columns : stored.rows; }
  [[nodiscard]] Index columns() const { return is_adjoint ? stored.rows : stored.columns; }
  [[nodiscard]] Oriented adjoint() const { return {stored, !is_adjoint}; }
  [[nodiscard]] Op op() const { return is_adjoint ? Op::adjoint : Op::none; }

  /// A block of no tile is no tile.
  [[nodiscard]] Oriented block(Index row, Index column, Index height, Index width) const {
    if (!stored) return *this;
    if (is_adjoint) return {la::block(stored, column, row, width, height), true};
    return {la::block(stored, row, column, height, width), false};
  }
  [[nodiscard]] Oriented rows_from(Index row, Index count) const {
    return block(row, 0, count, columns());
  }
  [[nodiscard]] Oriented columns_from(Index column, Index count) const {
    return block(0, column, rows(), count);
  }

  /// Where `part` is in the stored tile.
  [[nodiscard]] Part stored_part(Part part) const {
    if (!is_adjoint || part == Part::all) return part;
    return part == Part::lower ? Part::upper : Part::lower;
  }

  [[nodiscard]] Oriented<const T> read_only() const { return {stored, is_adjoint}; }
};

/// Scratch memory for a tile of that size and orientation.
template <Scalar T>
struct Workspace : Oriented<T> {
  Workspace(auto& where, Index rows, Index columns, bool as_adjoint = false)
      : memory(scratch<T>(where, as_adjoint ? columns : rows, as_adjoint ? rows : columns)) {
    this->stored = memory;
    this->is_adjoint = as_adjoint;
  }

  Scratch<T> memory;
};

/// c = alpha a b + beta c.
template <Scalar T, typename A, typename B>
void multiply(auto& where, Real<T> alpha, Oriented<A> a, Oriented<B> b, Real<T> beta,
              Oriented<T> c) {
  if (c.is_adjoint) {
    blas::gemm<T>(where, b.adjoint().op(), a.adjoint().op(), alpha, b.stored, a.stored, beta,
                  c.stored);
  } else {
    blas::gemm<T>(where, a.op(), b.op(), alpha, a.stored, b.stored, beta, c.stored);
  }
}

/// c = op(t) c, for an upper triangular `t`.
template <Scalar T>
void multiply_triangle(auto& where, Op op, ConstTile<T> t, Oriented<T> c) {
  const Op stored_op = (op == Op::none) != c.is_adjoint ? Op::none : Op::adjoint;
  blas::trmm<T>(where, c.is_adjoint ? Side::right : Side::left, Uplo::upper, stored_op,
                Diag::non_unit, 1, t, c.stored);
}

/// b = alpha a + beta b, in that part of `b`.
template <Scalar T, typename A>
void add(auto& where, Part part, Real<T> alpha, Oriented<A> a, Real<T> beta, Oriented<T> b) {
  blas::geadd<T>(where, b.stored_part(part), a.is_adjoint == b.is_adjoint ? Op::none : Op::adjoint,
                 alpha, a.stored, beta, b.stored);
}

template <Scalar T, typename A>
void copy(auto& where, Part part, Oriented<A> from, Oriented<T> to) {
  add(where, part, 1, from, 0, to);
}

/// Zeros that trapezoid but for its diagonal.
template <Scalar T>
void clear(auto& where, Part part, Real<T> diagonal, Oriented<T> a) {
  blas::laset<T>(where, a.stored_part(part), 0, diagonal, a.stored);
}

}  // namespace furl::la::qr
