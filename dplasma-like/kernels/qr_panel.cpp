// A whole panel as one block of reflectors, on the host or on a GPU.
#include <span>

#include "kernels/cuda_blas.hpp"
#include "kernels/householder.hpp"
#include "kernels/qr.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::qr {
namespace {

// The vectors' top gets a copy, since R is above them. `tau` is on the device.
template <Scalar T>
void build_t(CudaStream& where, ConstTile<T> panel, const T* tau, Tile<T> t) {
  const Index count = t.rows;
  const Scratch<T> top = scratch<T>(where, count, count);
  const Scratch<T> products = scratch<T>(where, count, count);
  const auto add_products = [&](ConstTile<T> vectors, T beta) {
    blas::herk<T>(where, Symmetry::hermitian, Uplo::upper, Op::adjoint, 1, vectors, beta, products);
  };
  blas::copy<T>(where, block(panel, 0, 0, count, count), top);
  blas::laset<T>(where, Part::upper, 0, 1, top);
  add_products(top, 0);
  if (panel.rows > count) add_products(block(panel, count, 0, panel.rows - count, count), 1);
  cuda_kernels<T>().join_reflectors(where, tau, products, t);
}

}  // namespace

template <Scalar T>
void factor_panel(Host where, Tile<T> panel, Tile<T> t) {
  blas::laset<T>(where, Part::lower, 0, 0, t);  // It is sent whole.
  factor_alone(panel, t);
}

template <Scalar T>
void factor_panel(CudaStream& where, Tile<T> panel, Tile<T> t) {
  const Scratch<T> tau = scratch<T>(where, t.rows, 1);
  cuda_kernels<T>().factor_reflectors(where, panel, tau.data);
  build_t<T>(where, panel, tau.data, t);
}

template <Scalar T>
void rebuild_t(Host where, Tile<T> panel, const T* tau, Tile<T> t) {
  blas::laset<T>(where, Part::lower, 0, 0, t);
  blas::laset<T>(where, Part::upper, 0, 1, panel);
  blas::herk<T>(where, Symmetry::hermitian, Uplo::upper, Op::adjoint, 1,
                block(panel, 0, 0, panel.rows, t.rows), 0, t);
  for (Index i = 0; i < t.rows; ++i) t(i, i) = tau[i];
  join_all(t);
}

template <Scalar T>
void rebuild_t(CudaStream& where, Tile<T> panel, const T* tau, Tile<T> t) {
  const void* const on_device =
      cuda_kernels<T>().upload(where, std::as_bytes(std::span(tau, tau + t.rows)));
  build_t<T>(where, panel, static_cast<const T*>(on_device), t);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FURL_INSTANTIATE(T)                                     \
  template void factor_panel<T>(Host, Tile<T>, Tile<T>);        \
  template void factor_panel<T>(CudaStream&, Tile<T>, Tile<T>); \
  template void rebuild_t<T>(Host, Tile<T>, const T*, Tile<T>); \
  template void rebuild_t<T>(CudaStream&, Tile<T>, const T*, Tile<T>);
// NOLINTEND(bugprone-macro-parentheses)
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::qr
