// The steps of inverse.jdf, on tiles. As in kernels/cholesky.hpp, the formulas are those of the
// lower triangle, and with Uplo::upper each tile is stored as its adjoint.
#pragma once

#include "kernels/cholesky.hpp"

namespace furl::la {

template <Scalar T>
struct InverseSteps {
  Uplo uplo;
  Diag diag;

  /// p = -p d^-1.
  void solve_column(auto&& where, Tile<const T> d, Tile<T> p) const {
    blas::trsm(where, stored(Side::right), uplo, Op::none, diag, -1, d, p);
  }

  /// x = d^-1 x.
  void solve_row(auto&& where, Tile<const T> d, Tile<T> x) const {
    blas::trsm(where, stored(Side::left), uplo, Op::none, diag, 1, d, x);
  }

  /// c += p x.
  void eliminate(auto&& where, Tile<const T> p, Tile<const T> x, Tile<T> c) const {
    blas::gemm(where, Op::none, Op::none, 1, is_lower() ? p : x, is_lower() ? x : p, 1, c);
  }

  /// d = d^-1.
  void invert(Host where, Tile<T> d) const { blas::trtri(where, uplo, diag, d); }

  /// This and square() use the BLAS on a full copy. They take three times the flops of LAPACK's
  /// routines, but only on the diagonal. A NaN reaches more entries, by way of the zeros.
  void invert(CudaStream& where, Tile<T> d) const {
    const Scratch<T> inverse = scratch<T>(where, d.rows, d.rows);
    blas::laset<T>(where, Part::all, 0, 1, inverse);
    solve_row(where, d, inverse);
    if (diag == Diag::non_unit) return copy_triangle(where, inverse, d);
    if (d.rows > 1) copy_triangle(where, off_diagonal(inverse), off_diagonal(d));
  }

  /// c += p^H x, or its triangle if `p` is `x`.
  void accumulate(auto&& where, bool is_diagonal, Tile<const T> p, Tile<const T> x,
                  Tile<T> c) const {
    if (is_diagonal) {
      add_square(where, x, 1, c);
    } else if (is_lower()) {
      blas::gemm(where, Op::adjoint, Op::none, 1, p, x, 1, c);
    } else {
      blas::gemm(where, Op::none, Op::adjoint, 1, x, p, 1, c);
    }
  }

  /// x = d^H x.
  void multiply_row(auto&& where, Tile<const T> d, Tile<T> x) const {
    blas::trmm(where, stored(Side::left), uplo, Op::adjoint, Diag::non_unit, 1, d, x);
  }

  /// d = d^H d.
  void square(auto&& where, Tile<T> d) const {
    const Scratch<T> full = scratch<T>(where, d.rows, d.rows);
    blas::laset<T>(where, Part::all, 0, 0, full);
    copy_triangle(where, d, full);
    add_square(where, full, 0, d);
  }

 private:
  [[nodiscard]] bool is_lower() const { return uplo == Uplo::lower; }

  [[nodiscard]] Side stored(Side side) const {
    return (side == Side::left) == is_lower() ? Side::left : Side::right;
  }

  // The block whose triangle is that of `d` without its diagonal.
  [[nodiscard]] Tile<T> off_diagonal(Tile<T> d) const {
    return block(d, is_lower() ? 1 : 0, is_lower() ? 0 : 1, d.rows - 1, d.rows - 1);
  }

  void copy_triangle(auto&& where, Tile<T> from, Tile<T> to) const {
    blas::geadd(where, is_lower() ? Part::lower : Part::upper, Op::none, 1, from, 0, to);
  }

  // d = x^H x + beta d.
  void add_square(auto&& where, Tile<const T> x, T beta, Tile<T> d) const {
    blas::herk(where, Symmetry::hermitian, uplo, kernels::stored(uplo, Op::adjoint), 1, x, beta, d);
  }
};

}  // namespace furl::la
