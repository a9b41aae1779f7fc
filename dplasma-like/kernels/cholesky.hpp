// The steps of the Cholesky factorisation, on tiles. The formulas are those of the lower
// triangle. With Uplo::upper, each tile of the factor is stored as its adjoint.
// Each step runs `where` it is told: on the `host`, on a CudaStream with tiles of its device, or
// Split among the workers.
#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "kernels/blas.hpp"
#include "kernels/cuda_blas.hpp"
#include "kernels/split_blas.hpp"

namespace furl::la::kernels {

/// The position, from 1, of the first diagonal entry that is not positive (NaN is not), or 0.
template <Scalar T>
Index first_bad_pivot(Tile<const T> d) {
  for (Index i = 0; i < d.rows; ++i) {
    if (!(std::real(d(i, i)) > 0)) return i + 1;
  }
  return 0;
}

/// The first row, from 1, that is not finite under an infinite pivot, or 0. Scaling that column
/// by zero should leave NaN there, but OpenBLAS writes zeros.
template <Scalar T>
Index first_nan_under_infinity(Uplo uplo, Tile<const T> d) {
  Index first = d.rows;
  for (Index j = 0; j < first; ++j) {
    if (!std::isinf(std::real(d(j, j)))) continue;
    for (Index i = j + 1; i < first; ++i) {
      if (!std::isfinite(std::abs(uplo == Uplo::lower ? d(i, j) : d(j, i)))) first = i;
    }
  }
  return first < d.rows ? first + 1 : 0;
}

/// Makes a diagonal entry NaN. That makes every later pivot bad too, and so stops the ranks that
/// have not heard of a failure, without a message of its own.
template <Scalar T>
void spoil(Tile<T> tile, Index i) {
  tile(i, i) = std::numeric_limits<Real<T>>::quiet_NaN();
}

/// d = chol(d). Returns the info of the reference LAPACK, which stops at NaN where others go on.
/// A bad pivot is spoiled.
template <Scalar T>
Index factor(Host where, Uplo uplo, Tile<T> d) {
  const Index hidden_nan = first_nan_under_infinity<T>(uplo, d);
  const Index reported = blas::potrf(where, uplo, d);
  Index info = 0;
  for (const Index found : {reported, hidden_nan, first_bad_pivot<T>(d)}) {
    if (found != 0 && (info == 0 || found < info)) info = found;
  }
  if (info != 0) spoil(d, info - 1);
  return info;
}

/// The same on a GPU, where info comes later: see CudaStream::info.
template <Scalar T>
void factor(CudaStream& where, Uplo uplo, Tile<T> d, std::function<void(int)> report) {
  cuda_kernels<T>().factor(where, uplo, d, where.info(std::move(report)));
}

/// Stands in for factor() or solve() after a bad pivot, by spoiling the first entry.
template <Scalar T>
void abandon(Host /*where*/, Tile<T> tile) {
  spoil(tile, 0);
}

template <Scalar T>
void abandon(CudaStream& where, Tile<T> tile) {
  cuda_kernels<T>().abandon(where, tile);
}

/// p = p d^-H.
template <Scalar T>
void solve(auto&& where, Uplo uplo, ConstTile<T> d, Tile<T> p) {
  blas::trsm(where, uplo == Uplo::lower ? Side::right : Side::left, uplo, Op::adjoint,
             Diag::non_unit, 1, d, p);
}

/// What turns a stored tile into `op` of the lower triangle's tile.
inline Op stored(Uplo uplo, Op op) {
  return (uplo == Uplo::lower) == (op == Op::none) ? Op::none : Op::adjoint;
}

/// d -= p p^H.
template <Scalar T>
void update_diagonal(auto&& where, Uplo uplo, ConstTile<T> p, Tile<T> d) {
  blas::herk(where, Symmetry::hermitian, uplo, stored(uplo, Op::none), -1, p, 1, d);
}

/// c -= p q^H.
template <Scalar T>
void update(auto&& where, Uplo uplo, ConstTile<T> p, ConstTile<T> q, Tile<T> c) {
  if (uplo == Uplo::lower) {
    blas::gemm(where, Op::none, Op::adjoint, -1, p, q, 1, c);
  } else {
    blas::gemm(where, Op::adjoint, Op::none, -1, q, p, 1, c);
  }
}

}  // namespace furl::la::kernels
