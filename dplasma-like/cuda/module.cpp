// libfurl_la_cuda.so: CudaKernels on cuBLAS, cuSOLVER and our own kernels.
#include <complex>
#include <cstddef>
#include <limits>

#include <furl/cuda.hpp>

#include "cuda/diagonal_kernels.hpp"
#include "kernels/cuda_kernels.hpp"
#include "kernels/scalars.hpp"
#include "kernels/vendor.hpp"

namespace furl::la::cuda {
namespace {

using vendor::for_precision;
using vendor::ld;
using vendor::narrow;

// CUDA's complex types are laid out as the standard's, but aligned to their whole size. Device
// tiles are so aligned. A scalar on the stack need not be, and so is converted by value.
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

template <Scalar T>
Native<T>* data(Tile<T> tile) {
  return reinterpret_cast<Native<T>*>(tile.data);
}

template <Scalar T>
const Native<T>* data(Tile<const T> tile) {
  return reinterpret_cast<const Native<T>*>(tile.data);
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

// A real routine is sure to take CUBLAS_OP_T, and a complex herk takes only CUBLAS_OP_C.
template <Scalar T>
cublasOperation_t to_cublas(Op op) {
  if (op == Op::none) return CUBLAS_OP_N;
  return is_real<T> ? CUBLAS_OP_T : CUBLAS_OP_C;
}

auto to_cublas(Side side) { return side == Side::left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT; }

auto to_cublas(Uplo uplo) {
  return uplo == Uplo::lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

// Unlike cusolverDnXpotrf, these need no workspace on the host, which would have to outlive the
// body.
template <Scalar T>
void potrf(CudaStream& stream, Uplo uplo, Tile<T> a, int* info) {
  const auto measure = for_precision<T>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize,
                                        cusolverDnCpotrf_bufferSize, cusolverDnZpotrf_bufferSize);
  int entries = 0;
  check(measure(stream.cusolver(), to_cublas(uplo), narrow(a.rows), data(a), ld(a), &entries),
        "cuSOLVER's potrf_bufferSize");
  auto* const workspace =
      static_cast<Native<T>*>(stream.workspace(static_cast<std::size_t>(entries) * sizeof(T)));
  const auto call =
      for_precision<T>(cusolverDnSpotrf, cusolverDnDpotrf, cusolverDnCpotrf, cusolverDnZpotrf);
  check(call(stream.cusolver(), to_cublas(uplo), narrow(a.rows), data(a), ld(a), workspace, entries,
             info),
        "cuSOLVER's potrf");
}

template <Scalar T>
class Kernels final : public CudaKernels<T> {
 public:
  void gemm(CudaStream& stream, Op op_a, Op op_b, T alpha, Tile<const T> a, Tile<const T> b, T beta,
            Tile<T> c) const override {
    const Index inner = op_a == Op::none ? a.columns : a.rows;
    const Native<T> native_alpha = native(alpha);
    const Native<T> native_beta = native(beta);
    const auto call = for_precision<T>(cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm);
    check(call(stream.cublas(), to_cublas<T>(op_a), to_cublas<T>(op_b), narrow(c.rows),
               narrow(c.columns), narrow(inner), &native_alpha, data(a), ld(a), data(b), ld(b),
               &native_beta, data(c), ld(c)),
          "cuBLAS's gemm");
  }

  void herk(CudaStream& stream, Symmetry /*symmetry*/, Uplo uplo, Op op, T whole_alpha,
            Tile<const T> a, T whole_beta, Tile<T> c) const override {
    const Real<T> alpha = std::real(whole_alpha);
    const Real<T> beta = std::real(whole_beta);
    const Index inner = op == Op::none ? a.columns : a.rows;
    const auto call = for_precision<T>(cublasSsyrk, cublasDsyrk, cublasCherk, cublasZherk);
    check(call(stream.cublas(), to_cublas(uplo), to_cublas<T>(op), narrow(c.rows), narrow(inner),
               &alpha, data(a), ld(a), &beta, data(c), ld(c)),
          is_real<T> ? "cuBLAS's syrk" : "cuBLAS's herk");
  }

  void trsm(CudaStream& stream, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
            Tile<T> b) const override {
    const Native<T> one = native(alpha);
    const auto call = for_precision<T>(cublasStrsm, cublasDtrsm, cublasCtrsm, cublasZtrsm);
    check(call(stream.cublas(), to_cublas(side), to_cublas(uplo), to_cublas<T>(op),
               diag == Diag::unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, narrow(b.rows),
               narrow(b.columns), &one, data(a), ld(a), data(b), ld(b)),
          "cuBLAS's trsm");
  }

  // cuSOLVER's manual promises none of three things that LAPACK does or that we rely on: to ignore
  // the diagonal's imaginary parts, to report NaN, and to leave a bad pivot looking bad.
  void factor(CudaStream& stream, Uplo uplo, Tile<T> d, int* info) const override {
    if constexpr (!is_real<T>) launch(stream, d.rows, Fill<Real<T>>{imaginary_diagonal(d), 0});
    potrf(stream, uplo, d, info);
    launch(stream, d.rows, FindBadPivot<Real<T>>{real_diagonal(d), info});
    launch(stream, 1, SetBadPivot<Real<T>>{real_diagonal(d), info, nan});
  }

  void abandon(CudaStream& stream, Tile<T> tile) const override {
    launch(stream, 1, Fill<Real<T>>{real_diagonal(tile), nan});
  }

 private:
  static constexpr Real<T> nan = std::numeric_limits<Real<T>>::quiet_NaN();
};

template <Scalar T>
constexpr Kernels<T> kernels;

}  // namespace
}  // namespace furl::la::cuda

const furl::la::CudaModule* furl::la::furl_la_cuda_module() {
  using cuda::kernels;
  static const CudaModule all{kernels<float>, kernels<double>, kernels<std::complex<float>>,
                              kernels<std::complex<double>>};
  return &all;
}
