// libfurl_la_cuda.so: CudaKernels on cuBLAS, cuSOLVER and our own kernels.
#include <algorithm>
#include <complex>
#include <cstddef>
#include <limits>

#include <furl/cuda.hpp>

#include "cuda/arguments.hpp"
#include "cuda/solver.hpp"
#include "kernels/cuda_kernels.hpp"
#include "kernels/scalars.hpp"
#include "kernels/vendor.hpp"

#define FURL_CUBLAS(T, name) \
  for_precision<T>(cublasS##name, cublasD##name, cublasC##name, cublasZ##name)

namespace furl::la::cuda {
namespace {

// The BLAS ignore the imaginary parts on a Hermitian diagonal. cuBLAS's her2k lets a NaN there into
// its result.
template <Scalar T>
void make_diagonal_real(CudaStream& stream, Tile<T> a) {
  if constexpr (!is_real<T>) launch(stream, a.rows, Fill<Real<T>>{imaginary_diagonal(a), 0});
}

template <Scalar T>
class Kernels final : public CudaKernels<T> {
 public:
  void gemm(CudaStream& stream, Op op_a, Op op_b, T alpha, Tile<const T> a, Tile<const T> b, T beta,
            Tile<T> c) const override {
    const Index inner = op_a == Op::none ? a.columns : a.rows;
    const auto call = FURL_CUBLAS(T, gemm);
    check(call(stream.cublas(), to_cublas<T>(op_a), to_cublas<T>(op_b), narrow(c.rows),
               narrow(c.columns), narrow(inner), ByAddress(alpha), data(a), ld(a), data(b), ld(b),
               ByAddress(beta), data(c), ld(c)),
          "cuBLAS's gemm");
  }

  void hemm(CudaStream& stream, Symmetry symmetry, Side side, Uplo uplo, T alpha, Tile<const T> a,
            Tile<const T> b, T beta, Tile<T> c) const override {
    const auto call = symmetry == Symmetry::symmetric
                          ? FURL_CUBLAS(T, symm)
                          : for_precision<T>(cublasSsymm, cublasDsymm, cublasChemm, cublasZhemm);
    check(call(stream.cublas(), to_cublas(side), to_cublas(uplo), narrow(c.rows), narrow(c.columns),
               ByAddress(alpha), data(a), ld(a), data(b), ld(b), ByAddress(beta), data(c), ld(c)),
          "cuBLAS's symm or hemm");
  }

  void herk(CudaStream& stream, Symmetry symmetry, Uplo uplo, Op op, T alpha, Tile<const T> a,
            T beta, Tile<T> c) const override {
    const auto run = [&](auto call, auto typed_alpha, auto typed_beta) {
      check(call(stream.cublas(), to_cublas(uplo), to_cublas<T>(op, symmetry), narrow(c.rows),
                 narrow(op == Op::none ? a.columns : a.rows), ByAddress(typed_alpha), data(a),
                 ld(a), ByAddress(typed_beta), data(c), ld(c)),
            "cuBLAS's syrk or herk");
    };
    if (symmetry == Symmetry::symmetric) return run(FURL_CUBLAS(T, syrk), alpha, beta);
    make_diagonal_real(stream, c);
    run(for_precision<T>(cublasSsyrk, cublasDsyrk, cublasCherk, cublasZherk), std::real(alpha),
        std::real(beta));
  }

  void her2k(CudaStream& stream, Symmetry symmetry, Uplo uplo, Op op, T alpha, Tile<const T> a,
             Tile<const T> b, T beta, Tile<T> c) const override {
    const auto run = [&](auto call, auto typed_beta) {
      check(call(stream.cublas(), to_cublas(uplo), to_cublas<T>(op, symmetry), narrow(c.rows),
                 narrow(op == Op::none ? a.columns : a.rows), ByAddress(alpha), data(a), ld(a),
                 data(b), ld(b), ByAddress(typed_beta), data(c), ld(c)),
            "cuBLAS's syr2k or her2k");
    };
    if (symmetry == Symmetry::symmetric) return run(FURL_CUBLAS(T, syr2k), beta);
    make_diagonal_real(stream, c);
    run(for_precision<T>(cublasSsyr2k, cublasDsyr2k, cublasCher2k, cublasZher2k), std::real(beta));
  }

  // cuBLAS writes to a third matrix, which its manual allows to be exactly `b`.
  void trmm(CudaStream& stream, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
            Tile<T> b) const override {
    const auto call = FURL_CUBLAS(T, trmm);
    check(call(stream.cublas(), to_cublas(side), to_cublas(uplo), to_cublas<T>(op), to_cublas(diag),
               narrow(b.rows), narrow(b.columns), ByAddress(alpha), data(a), ld(a), data(b), ld(b),
               data(b), ld(b)),
          "cuBLAS's trmm");
  }

  void trsm(CudaStream& stream, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
            Tile<T> b) const override {
    const auto call = FURL_CUBLAS(T, trsm);
    check(call(stream.cublas(), to_cublas(side), to_cublas(uplo), to_cublas<T>(op), to_cublas(diag),
               narrow(b.rows), narrow(b.columns), ByAddress(alpha), data(a), ld(a), data(b), ld(b)),
          "cuBLAS's trsm");
  }

  // cuBLAS's geam knows no trapezoids.
  void geadd(CudaStream& stream, Part part, Op op, T alpha, Tile<const T> a, T beta,
             Tile<T> b) const override {
    launch(stream, b.size(),
           AddEntries<Entry<T>>{sides_of(part), op != Op::none, op == Op::adjoint, entry(alpha),
                                entries(a), entry(beta), entries(b)});
  }

  void laset(CudaStream& stream, Part part, T off_diagonal, T diagonal, Tile<T> a) const override {
    launch(stream, a.size(),
           SetEntries<Entry<T>>{sides_of(part), entry(off_diagonal), entry(diagonal), entries(a)});
  }

  void factor_panel(CudaStream& stream, Tile<T> panel, Index* pivots) const override {
    const Index count = std::min(panel.rows, panel.columns);
    int* const from_one = workspace<int>(stream, count);
    keeping_nan(stream, panel, [&] { getrf(stream, panel, from_one); });
    launch(stream, count, CountPivotsFromZero{from_one, pivots, panel.rows});
  }

  void swap_lines(CudaStream& stream, Tile<const RowPair> swaps, Index first_row, Tile<T> top,
                  Tile<T> tile, bool is_transposed) const override {
    const Index lanes = first_row == 0 ? 1 : 32;
    launch(stream, lanes * (is_transposed ? tile.rows : tile.columns),
           SwapRows<Entry<T>>{swaps, first_row, entries(top), entries(tile), is_transposed, lanes});
  }

  void factor_reflectors(CudaStream& stream, Tile<T> panel, T* tau) const override {
    keeping_nan(stream, panel, [&] { geqrf(stream, panel, tau); });
  }

  void join_reflectors(CudaStream& stream, const T* tau, Tile<T> products,
                       Tile<T> t) const override {
    launch(stream, t.size(),
           SetUpSystemForT<Entry<T>>{reinterpret_cast<const Entry<T>*>(tau), entries(products),
                                     entries(t)});
    trsm(stream, Side::left, Uplo::upper, Op::none, Diag::unit, 1, products, t);
  }

  // CUDA reads pageable memory during the call.
  const void* upload(CudaStream& stream, std::span<const std::byte> bytes) const override {
    void* const copy = stream.workspace(bytes.size());
    check(cudaMemcpyAsync(copy, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream),
          "cudaMemcpyAsync");
    return copy;
  }

  // cuSOLVER's manual promises none of three things that LAPACK does or that we rely on: to ignore
  // the diagonal's imaginary parts, to report NaN, and to leave a bad pivot looking bad.
  void factor(CudaStream& stream, Uplo uplo, Tile<T> d, int* info) const override {
    make_diagonal_real(stream, d);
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
