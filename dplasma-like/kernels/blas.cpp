#include "kernels/blas.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "kernels/lapacke.hpp"
#include "kernels/packed/routines.hpp"
#include "kernels/scalars.hpp"

namespace furl::la::blas {
namespace {

using vendor::for_precision;
using vendor::ld;
using vendor::narrow;

auto to_cblas(Op op) {
  if (op == Op::none) return CblasNoTrans;
  return op == Op::transpose ? CblasTrans : CblasConjTrans;
}

auto to_cblas(Op op, Symmetry symmetry) {
  if (op == Op::none) return CblasNoTrans;
  return symmetry == Symmetry::symmetric ? CblasTrans : CblasConjTrans;
}

auto to_cblas(Side side) { return side == Side::left ? CblasLeft : CblasRight; }
auto to_cblas(Uplo uplo) { return uplo == Uplo::lower ? CblasLower : CblasUpper; }
auto to_cblas(Diag diag) { return diag == Diag::unit ? CblasUnit : CblasNonUnit; }

// The rows of a column that lie in `part`, from the first up to the second.
std::pair<Index, Index> rows_of(Part part, Index column, Index rows) {
  return {part == Part::lower ? std::min(column, rows) : 0,
          part == Part::upper ? std::min(column + 1, rows) : rows};
}

// Multiplying a complex infinity by 1 would make NaN.
template <Scalar T>
T scaled(T factor, T value) {
  if (factor == T{1}) return value;
  return std::imag(factor) == 0 ? std::real(factor) * value : factor * value;
}

// Furl's own, unless the vendor's are to be used, or there is nothing to multiply.
template <Scalar T>
const packed::Kernels<T>* own_kernels(T alpha, Tile<T> result, Index inner) {
  const auto& kernels = packed::chosen<T>();
  return kernels && alpha != T{} && result.size() > 0 && inner > 0 ? &*kernels : nullptr;
}

}  // namespace

template <Scalar T>
void gemm(Host /*where*/, Op op_a, Op op_b, Factor<T> alpha, ConstTile<T> a, ConstTile<T> b,
          Factor<T> beta, Tile<T> c) {
  const Index inner = op_a == Op::none ? a.columns : a.rows;
  // gemm would pack the matrix for a single use. gemv cannot conjugate without transposing.
  const auto gemv = [&](Op op, Tile<const T> matrix, const T* x, int x_stride, int c_stride) {
    // OpenBLAS 0.3.21's complex gemv reads beyond the end of x, where there may be no memory.
    std::vector<T> padded;
    if (!is_real<T> && op == Op::none) {
      padded.resize(inner + 4);
      for (Index i = 0; i < inner; ++i) padded[i] = x[i * x_stride];
      x = padded.data();
      x_stride = 1;
    }
    const auto call = FURL_CBLAS(T, gemv);
    call(CblasColMajor, to_cblas(op), narrow(matrix.rows), narrow(matrix.columns), scalar(alpha),
         matrix.data, ld(matrix), x, x_stride, scalar(beta), c.data, c_stride);
  };
  if (inner > 0 && beta == T{1}) {
    if (c.columns == 1 && op_b == Op::none) return gemv(op_a, a, b.data, 1, 1);
    if (c.rows == 1 && op_a == Op::none && (is_real<T> || op_b != Op::adjoint)) {
      return gemv(op_b == Op::none ? Op::transpose : Op::none, b, a.data, ld(a), ld(c));
    }
  }
  if (const auto* const own = own_kernels(alpha, c, inner)) {
    return packed::gemm(*own, op_a, op_b, alpha, a, b, beta, c);
  }
  const auto call = FURL_CBLAS(T, gemm);
  call(CblasColMajor, to_cblas(op_a), to_cblas(op_b), narrow(c.rows), narrow(c.columns),
       narrow(inner), scalar(alpha), a.data, ld(a), b.data, ld(b), scalar(beta), c.data, ld(c));
}

template <Scalar T>
void hemm(Host /*where*/, Symmetry symmetry, Side side, Uplo uplo, Factor<T> alpha, ConstTile<T> a,
          ConstTile<T> b, Factor<T> beta, Tile<T> c) {
  const auto call = symmetry == Symmetry::symmetric
                        ? FURL_CBLAS(T, symm)
                        : for_precision<T>(cblas_ssymm, cblas_dsymm, cblas_chemm, cblas_zhemm);
  call(CblasColMajor, to_cblas(side), to_cblas(uplo), narrow(c.rows), narrow(c.columns),
       scalar(alpha), a.data, ld(a), b.data, ld(b), scalar(beta), c.data, ld(c));
}

template <Scalar T>
void herk(Host /*where*/, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha, ConstTile<T> a,
          Factor<T> beta, Tile<T> c) {
  const Index inner = op == Op::none ? a.columns : a.rows;
  if (const auto* const own = own_kernels(alpha, c, inner)) {
    return packed::herk(*own, symmetry, uplo, op, alpha, a, beta, c);
  }
  const auto run = [&](auto call, auto typed_alpha, auto typed_beta) {
    call(CblasColMajor, to_cblas(uplo), to_cblas(op, symmetry), narrow(c.rows), narrow(inner),
         typed_alpha, a.data, ld(a), typed_beta, c.data, ld(c));
  };
  if (symmetry == Symmetry::symmetric) return run(FURL_CBLAS(T, syrk), scalar(alpha), scalar(beta));
  run(for_precision<T>(cblas_ssyrk, cblas_dsyrk, cblas_cherk, cblas_zherk), std::real(alpha),
      std::real(beta));
}

template <Scalar T>
void her2k(Host /*where*/, Symmetry symmetry, Uplo uplo, Op op, Factor<T> alpha, ConstTile<T> a,
           ConstTile<T> b, Factor<T> beta, Tile<T> c) {
  const auto run = [&](auto call, auto typed_beta) {
    call(CblasColMajor, to_cblas(uplo), to_cblas(op, symmetry), narrow(c.rows),
         narrow(op == Op::none ? a.columns : a.rows), scalar(alpha), a.data, ld(a), b.data, ld(b),
         typed_beta, c.data, ld(c));
  };
  if (symmetry == Symmetry::symmetric) return run(FURL_CBLAS(T, syr2k), scalar(beta));
  run(for_precision<T>(cblas_ssyr2k, cblas_dsyr2k, cblas_cher2k, cblas_zher2k), std::real(beta));
}

template <Scalar T>
void trmm(Host /*where*/, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha, ConstTile<T> a,
          Tile<T> b) {
  const auto call = FURL_CBLAS(T, trmm);
  call(CblasColMajor, to_cblas(side), to_cblas(uplo), to_cblas(op), to_cblas(diag), narrow(b.rows),
       narrow(b.columns), scalar(alpha), a.data, ld(a), b.data, ld(b));
}

template <Scalar T>
void trsm(Host where, Side side, Uplo uplo, Op op, Diag diag, Factor<T> alpha, ConstTile<T> a,
          Tile<T> b) {
  if (const auto* const own = own_kernels(alpha, b, a.rows)) {
    if (alpha != T{1}) geadd<T>(where, Part::all, Op::none, 0, b, alpha, b);
    return packed::trsm(*own, side, uplo, op, diag, a, b);
  }
  const auto call = FURL_CBLAS(T, trsm);
  call(CblasColMajor, to_cblas(side), to_cblas(uplo), to_cblas(op), to_cblas(diag), narrow(b.rows),
       narrow(b.columns), scalar(alpha), a.data, ld(a), b.data, ld(b));
}

template <Scalar T>
void geadd(Host /*where*/, Part part, Op op, Factor<T> alpha, ConstTile<T> a, Factor<T> beta,
           Tile<T> b) {
  const auto entry = [&](Index i, Index j) {
    if (op == Op::none) return a(i, j);
    return op == Op::transpose ? a(j, i) : conjugate(a(j, i));
  };
  const bool is_plain = op == Op::none && alpha == T{1};
  const auto* const own = is_plain && part == Part::all ? own_kernels(alpha, b, 1) : nullptr;
  if (own != nullptr && beta == T{}) return (*own)->copy(a, b);
  if (own != nullptr && beta == T{1}) return (*own)->add(a, b);
  for (Index j = 0; j < b.columns; ++j) {
    const auto [first, end] = rows_of(part, j, b.rows);
    T* const to = b.data + j * b.ld;
    if (is_plain && beta == T{}) {
      std::copy(a.data + j * a.ld + first, a.data + j * a.ld + end, to + first);
    } else if (op == Op::none && alpha != T{} && beta == T{1}) {
      const auto axpy = FURL_CBLAS(T, axpy);
      axpy(narrow(end - first), scalar(alpha), a.data + j * a.ld + first, 1, to + first, 1);
    } else {
      for (Index i = first; i < end; ++i) {
        const T added = alpha == T{} ? T{} : scaled(alpha, entry(i, j));
        to[i] = beta == T{} ? added : added + scaled(beta, to[i]);
      }
    }
  }
}

template <Scalar T>
void laset(Host /*where*/, Part part, Factor<T> off_diagonal, Factor<T> diagonal, Tile<T> a) {
  for (Index j = 0; j < a.columns; ++j) {
    const auto [first, end] = rows_of(part, j, a.rows);
    std::fill(a.data + j * a.ld + first, a.data + j * a.ld + end, off_diagonal);
    if (j < a.rows) a(j, j) = diagonal;
  }
}

template <Scalar T>
Index potrf(Host /*where*/, Uplo uplo, Tile<T> a) {
  // Furl's own reads the whole factor for each band, which is fast only while that is cached.
  const auto* const own = own_kernels(T{1}, a, a.rows);
  if (own != nullptr && a.rows <= own->most_depth && packed::try_potrf(*own, uplo, a)) return 0;
  return FURL_LAPACKE(T, potrf)(LAPACK_COL_MAJOR, uplo == Uplo::lower ? 'L' : 'U', narrow(a.rows),
                                a.data, ld(a));
}

template <Scalar T>
void trtri(Host /*where*/, Uplo uplo, Diag diag, Tile<T> a) {
  const auto call = FURL_LAPACKE(T, trtri);
  call(LAPACK_COL_MAJOR, uplo == Uplo::lower ? 'L' : 'U', diag == Diag::unit ? 'U' : 'N',
       narrow(a.rows), a.data, ld(a));
}

#define FURL_INSTANTIATE(T)                                                                     \
  template void gemm<T>(Host, Op, Op, T, ConstTile<T>, ConstTile<T>, T, Tile<T>);               \
  template void hemm<T>(Host, Symmetry, Side, Uplo, T, ConstTile<T>, ConstTile<T>, T, Tile<T>); \
  template void herk<T>(Host, Symmetry, Uplo, Op, T, ConstTile<T>, T, Tile<T>);                 \
  template void her2k<T>(Host, Symmetry, Uplo, Op, T, ConstTile<T>, ConstTile<T>, T, Tile<T>);  \
  template void trmm<T>(Host, Side, Uplo, Op, Diag, T, ConstTile<T>, Tile<T>);                  \
  template void trsm<T>(Host, Side, Uplo, Op, Diag, T, ConstTile<T>, Tile<T>);                  \
  template void geadd<T>(Host, Part, Op, T, ConstTile<T>, T, Tile<T>);                          \
  template void laset<T>(Host, Part, T, T, Tile<T>);                                            \
  template void trtri<T>(Host, Uplo, Diag, Tile<T>);                                            \
  template Index potrf<T>(Host, Uplo, Tile<T>);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::blas
