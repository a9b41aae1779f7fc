// The library's types in the forms that cuBLAS, cuSOLVER and our own kernels take.
#pragma once

#include <complex>
#include <type_traits>

#include <furl/cuda.hpp>

#include "cuda/diagonal_kernels.hpp"
#include "cuda/entry_kernels.hpp"
#include "kernels/blas.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::cuda {

/// CUDA's complex types are laid out as the standard's, but aligned to their whole size. Device
/// tiles are so aligned. A scalar on the stack need not be, and so is converted by value.
template <Scalar T>
auto native(T value) {
  if constexpr (is_real<T>) {
    return value;
  } else if constexpr (std::same_as<Real<T>, float>) {
    return make_cuFloatComplex(value.real(), value.imag());
  } else {
    return make_cuDoubleComplex(value.real(), value.imag());
  }
}

template <Scalar T>
using Native = decltype(native(T{}));

/// A scalar that cuBLAS reads through a pointer during the call.
template <Scalar T>
class ByAddress {
 public:
  explicit ByAddress(T value) : value_(native(value)) {}
  operator const Native<T>*() const { return &value_; }

 private:
  Native<T> value_;
};

template <Scalar T>
Native<T>* data(Tile<T> tile) {
  return reinterpret_cast<Native<T>*>(tile.data);
}

template <Scalar T>
const Native<T>* data(Tile<const T> tile) {
  return reinterpret_cast<const Native<T>*>(tile.data);
}

/// A real routine is sure to take CUBLAS_OP_T.
template <Scalar T>
cublasOperation_t to_cublas(Op op) {
  if (op == Op::none) return CUBLAS_OP_N;
  return is_real<T> || op == Op::transpose ? CUBLAS_OP_T : CUBLAS_OP_C;
}

/// A complex syrk takes only CUBLAS_OP_T, and herk only CUBLAS_OP_C.
template <Scalar T>
cublasOperation_t to_cublas(Op op, Symmetry symmetry) {
  if (op == Op::none) return CUBLAS_OP_N;
  return to_cublas<T>(symmetry == Symmetry::symmetric ? Op::transpose : Op::adjoint);
}

inline auto to_cublas(Side side) {
  return side == Side::left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
}

inline auto to_cublas(Uplo uplo) {
  return uplo == Uplo::lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

inline auto to_cublas(Diag diag) {
  return diag == Diag::unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}

/// T, for our own kernels.
template <Scalar T>
using Entry = std::conditional_t<is_real<T>, T, Complex<Real<T>>>;

template <Scalar T>
Entry<T> entry(T value) {
  if constexpr (is_real<T>) {
    return value;
  } else {
    return {value.real(), value.imag()};
  }
}

template <Scalar T>
Tile<Entry<T>> entries(Tile<T> tile) {
  return {reinterpret_cast<Entry<T>*>(tile.data), tile.rows, tile.columns, tile.ld};
}

template <Scalar T>
Tile<const Entry<T>> entries(Tile<const T> tile) {
  return {reinterpret_cast<const Entry<T>*>(tile.data), tile.rows, tile.columns, tile.ld};
}

inline Sides sides_of(Part part) {
  return {.below = part != Part::upper, .above = part != Part::lower};
}

template <Scalar T>
Diagonal<Real<T>> real_diagonal(Tile<T> tile) {
  return {reinterpret_cast<Real<T>*>(tile.data), (tile.ld + 1) * (is_real<T> ? 1 : 2)};
}

template <Scalar T>
Diagonal<Real<T>> imaginary_diagonal(Tile<T> tile) {
  const auto [first, stride] = real_diagonal(tile);
  return {first + 1, stride};
}

}  // namespace furl::la::cuda
