#include <furl/derived.hpp>

#include "kernels/packed/multiply.hpp"
#include "kernels/packed/routines.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::packed {

template <Scalar T>
void gemm(const Kernels<T>& kernels, Op op_a, Op op_b, Factor<T> alpha, ConstTile<T> a,
          ConstTile<T> b, Factor<T> beta, Tile<T> c) {
  // The columns of `b` are read as fast where they are.
  const auto packed_b = op_b == Op::none ? nullptr : shared_bands(kernels, Op::none, b);
  const SecondFactor<T> second =
      packed_b ? SecondFactor<T>(packed_b->bands.read_only(), op_b == Op::adjoint) : b;
  if (!has_other_readers(a)) return pack_and_multiply(kernels, alpha, op_a, a, second, beta, c);
  multiply(kernels, alpha, shared_bands(kernels, op_a, a)->bands.read_only(), second, beta, c);
}

template <Scalar T>
void herk(const Kernels<T>& kernels, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha,
          ConstTile<T> a, Factor<T> beta, Tile<T> c) {
  const bool is_hermitian = !is_real<T> && symmetry == Symmetry::hermitian;
  // The imaginary parts on the diagonal may be anything before, and are zero afterwards.
  const auto make_diagonal_real = [&] {
    for (Index i = 0; is_hermitian && i < c.rows; ++i) c(i, i) = std::real(c(i, i));
  };
  const Op mirror = is_hermitian ? Op::adjoint : Op::transpose;
  const auto packed = shared_bands(kernels, op == Op::none ? op : mirror, a);
  const Bands<const T> bands = packed->bands.read_only();
  if (beta != T{}) make_diagonal_real();
  multiply(kernels, is_hermitian ? std::real(alpha) : alpha, bands, {bands, is_hermitian},
           is_hermitian ? std::real(beta) : beta, c,
           {.c = uplo == Uplo::lower ? Part::lower : Part::upper});
  make_diagonal_real();
}

#define FURL_INSTANTIATE(T)                                                                    \
  template void gemm<T>(const Kernels<T>&, Op, Op, T, ConstTile<T>, ConstTile<T>, T, Tile<T>); \
  template void herk<T>(const Kernels<T>&, Symmetry, Uplo, Op, T, ConstTile<T>, T, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::packed
