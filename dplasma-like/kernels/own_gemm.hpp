// Furl's own product of real tiles, for AVX-512. A vendor's gemm packs both factors on every call,
// which a large matrix repays and a tile does not. This reads the second factor where it is.
#pragma once

#include <concepts>

#include "kernels/blas.hpp"

namespace furl::la::blas {

bool can_run_own_gemm();

/// Whether it has been measured to beat the vendor's, on such a processor and with such sizes.
bool prefers_own_gemm(Index rows, Index columns, Index inner);

/// c = alpha op_a(a) b + beta c, with an inner size above 0. `c` is not read if `beta` is 0.
template <std::floating_point T>
void own_gemm(Op op_a, T alpha, Tile<const T> a, Tile<const T> b, T beta, Tile<T> c);

}  // namespace furl::la::blas
