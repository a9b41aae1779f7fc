// The interface of libfurl_la_cuda.so, which holds all of the library's calls to CUDA.
#pragma once

#include <complex>
#include <span>
#include <tuple>

#include <furl/cuda_stream.hpp>

#include "kernels/blas.hpp"
#include "kernels/row_pair.hpp"

namespace furl::la {

/// Each function enqueues its work on `stream`, whose device holds the tiles. A new routine adds
/// what it needs here and in cuda/module.cpp.
template <Scalar T>
class CudaKernels {
 public:
  /// As in blas.hpp.
  virtual void gemm(CudaStream& stream, Op op_a, Op op_b, T alpha, Tile<const T> a, Tile<const T> b,
                    T beta, Tile<T> c) const = 0;
  virtual void hemm(CudaStream& stream, Symmetry symmetry, Side side, Uplo uplo, T alpha,
                    Tile<const T> a, Tile<const T> b, T beta, Tile<T> c) const = 0;
  virtual void herk(CudaStream& stream, Symmetry symmetry, Uplo uplo, Op op, T alpha,
                    Tile<const T> a, T beta, Tile<T> c) const = 0;
  virtual void her2k(CudaStream& stream, Symmetry symmetry, Uplo uplo, Op op, T alpha,
                     Tile<const T> a, Tile<const T> b, T beta, Tile<T> c) const = 0;
  virtual void trmm(CudaStream& stream, Side side, Uplo uplo, Op op, Diag diag, T alpha,
                    Tile<const T> a, Tile<T> b) const = 0;
  virtual void trsm(CudaStream& stream, Side side, Uplo uplo, Op op, Diag diag, T alpha,
                    Tile<const T> a, Tile<T> b) const = 0;
  virtual void geadd(CudaStream& stream, Part part, Op op, T alpha, Tile<const T> a, T beta,
                     Tile<T> b) const = 0;
  virtual void laset(CudaStream& stream, Part part, T off_diagonal, T diagonal,
                     Tile<T> a) const = 0;

  /// As in lu.hpp.
  virtual void factor_panel(CudaStream& stream, Tile<T> panel, Index* pivots) const = 0;
  virtual void swap_lines(CudaStream& stream, Tile<const RowPair> swaps, Index first_row,
                          Tile<T> top, Tile<T> tile, bool is_transposed) const = 0;

  /// As LAPACK's geqrf. `tau` is on the device, here and below.
  virtual void factor_reflectors(CudaStream& stream, Tile<T> panel, T* tau) const = 0;
  /// Makes T from the upper triangle of V^H V, which it overwrites.
  virtual void join_reflectors(CudaStream& stream, const T* tau, Tile<T> products,
                               Tile<T> t) const = 0;

  /// Copies a few bytes of the host's into the task's workspace.
  virtual const void* upload(CudaStream& stream, std::span<const std::byte> bytes) const = 0;

  /// As in cholesky.hpp. `info` is on the device.
  virtual void factor(CudaStream& stream, Uplo uplo, Tile<T> d, int* info) const = 0;
  virtual void abandon(CudaStream& stream, Tile<T> tile) const = 0;

 protected:
  ~CudaKernels() = default;
};

using CudaModule =
    std::tuple<const CudaKernels<float>&, const CudaKernels<double>&,
               const CudaKernels<std::complex<float>>&, const CudaKernels<std::complex<double>>&>;

/// The module's one exported function. Only cuda_module() calls it.
extern "C" [[gnu::visibility("default")]] const CudaModule* furl_la_cuda_module();

/// Loads the module at the first call, or throws an Error that says why it cannot.
const CudaModule& cuda_module();

template <Scalar T>
const CudaKernels<T>& cuda_kernels() {
  return std::get<const CudaKernels<T>&>(cuda_module());
}

}  // namespace furl::la
