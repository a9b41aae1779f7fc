// The calls of blas.hpp that Furl's own kernels serve. A factor that is a READ flow of the running
// task is packed once for all its readers. No size is 0, and no `alpha` is.
#pragma once

#include "kernels/blas.hpp"
#include "kernels/packed/choice.hpp"

namespace furl::la::packed {

template <Scalar T>
void gemm(const Kernels<T>& kernels, Op op_a, Op op_b, Factor<T> alpha, ConstTile<T> a,
          ConstTile<T> b, Factor<T> beta, Tile<T> c);

template <Scalar T>
void herk(const Kernels<T>& kernels, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha,
          ConstTile<T> a, Factor<T> beta, Tile<T> c);

/// With an `alpha` of 1.
template <Scalar T>
void trsm(const Kernels<T>& kernels, Side side, Uplo uplo, Op op, Diag diag, ConstTile<T> a,
          Tile<T> b);

/// False, with `a` unchanged, if a pivot is anything but a positive, normal number.
template <Scalar T>
bool try_potrf(const Kernels<T>& kernels, Uplo uplo, Tile<T> a);

}  // namespace furl::la::packed
