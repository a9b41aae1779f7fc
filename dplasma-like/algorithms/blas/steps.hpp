// What the tasks of the BLAS's graphs do to their tiles, `where` they are told. The graphs know one
// side and one triangle; these know the routine that was asked for.
#pragma once

#include <utility>

#include "kernels/blas.hpp"
#include "kernels/cuda_blas.hpp"
#include "kernels/split_blas.hpp"

namespace furl::la {

inline Op mirror_op(Symmetry symmetry) {
  return symmetry == Symmetry::hermitian ? Op::adjoint : Op::transpose;
}

/// What is special about a product.
enum class Form {
  general,
  symmetric_a,     ///< Only the `uplo` triangle of A is stored.
  symmetric_b,     ///< The same of B.
  rank_k,          ///< Only that triangle of C is wanted, and B is the mirror image of A.
  rank_2k_first,   ///< Only that triangle. Its diagonal tiles get both terms of her2k,
  rank_2k_second,  ///< and so nothing of the second product.
};

/// C = alpha op_a(A) op_b(B) + beta C.
template <Scalar T>
struct Product {
  T alpha;
  T beta;
  Op op_a = Op::none;
  Op op_b = Op::none;
  Form form = Form::general;
  Symmetry symmetry = Symmetry::symmetric;
  Uplo uplo = Uplo::lower;
  /// Whether the graph sees the tiles in the order of C^T = B^T A^T.
  bool is_transposed = false;

  [[nodiscard]] bool is_triangle() const { return form >= Form::rank_k; }

  /// Adds term `k` to tile (i, j). The indices and the order of `a` and `b` are the graph's.
  void add(auto&& where, Index i, Index j, Index k, Tile<const T> a, Tile<const T> b,
           Tile<T> c) const {
    if (is_transposed) {
      std::swap(i, j);
      std::swap(a, b);
    }
    const T kept = k == 0 ? beta : T{1};
    if (form == Form::symmetric_a && i == k) {
      blas::hemm(where, symmetry, Side::left, uplo, alpha, a, b, kept, c);
    } else if (form == Form::symmetric_b && k == j) {
      blas::hemm(where, symmetry, Side::right, uplo, alpha, b, a, kept, c);
    } else if (!is_triangle() || i != j) {
      blas::gemm(where, form == Form::symmetric_a ? op_of_stored(i, k) : op_a,
                 form == Form::symmetric_b ? op_of_stored(k, j) : op_b, alpha, a, b, kept, c);
    } else if (form == Form::rank_k) {
      blas::herk(where, symmetry, uplo, op_a, alpha, a, kept, c);
    } else if (form == Form::rank_2k_first) {
      blas::her2k(where, symmetry, uplo, op_a, alpha, a, b, kept, c);
    }
  }

  /// c = beta c, for tile (i, j) of a product without terms.
  void scale(auto&& where, Index i, Index j, Tile<T> c) const {
    if (is_triangle() && i == j) {
      // herk also makes a Hermitian diagonal real.
      blas::herk(where, symmetry, uplo, Op::none, 0, block(c, 0, 0, c.rows, 0), beta, c);
    } else {
      blas::geadd(where, Part::all, Op::none, 0, c, beta, c);
    }
  }

  /// What turns the tile that is stored for (i, j) of the symmetric factor into that one.
  [[nodiscard]] Op op_of_stored(Index i, Index j) const {
    return (i > j) == (uplo == Uplo::lower) ? Op::none : mirror_op(symmetry);
  }
};

/// How a triangular matrix acts on another. The formulas are those of the left side.
template <Scalar T>
struct Triangle {
  Side side;
  Uplo uplo;
  Op op;
  Diag diag;

  /// x = alpha op(d)^-1 x.
  void solve(auto&& where, T alpha, Tile<const T> d, Tile<T> x) const {
    blas::trsm(where, side, uplo, op, diag, alpha, d, x);
  }

  /// x = alpha op(d) x.
  void multiply(auto&& where, T alpha, Tile<const T> d, Tile<T> x) const {
    blas::trmm(where, side, uplo, op, diag, alpha, d, x);
  }

  /// c = alpha op(p) x + beta c, for a tile `p` off the diagonal.
  void update(auto&& where, T alpha, Tile<const T> p, Tile<const T> x, T beta, Tile<T> c) const {
    if (side == Side::left) {
      blas::gemm(where, op, Op::none, alpha, p, x, beta, c);
    } else {
      blas::gemm(where, Op::none, op, alpha, x, p, beta, c);
    }
  }
};

}  // namespace furl::la
