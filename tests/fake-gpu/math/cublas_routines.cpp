// The cuBLAS routines. Each is a template, exported in four precisions by macros at the end.
#include <algorithm>
#include <cstdlib>

#include "math/cublas_handle.hpp"
#include "math/host_blas.hpp"

using namespace fake_gpu;

namespace {

/// The stored matrix, given the size of op(matrix).
template <typename T>
Matrix<T> stored(cublasOperation_t operation, Matrix<T> matrix) {
  if (operation != CUBLAS_OP_N) std::swap(matrix.rows, matrix.columns);
  return matrix;
}

template <typename T>
Matrix<T> strided(const char* name, T* data, int count, int increment) {
  return {name, data, 1, std::max(count, 0), std::abs(increment)};
}

template <typename T>
void axpy(Routine& routine, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  x = routine.reads(incx == 0 ? strided("x", x, std::min(n, 1), 1) : strided("x", x, n, incx));
  y = routine.writes(strided("y", y, n, incy));
  routine.enqueue([=, alpha = routine.scalar("alpha", alpha)] {
    HostBlas<T>::axpy(n, blas_scalar(alpha), x, incx, y, incy);
  });
}

template <typename T>
void scal(Routine& routine, int n, const T* alpha, T* x, int incx) {
  if (incx <= 0) return;
  x = routine.writes(strided("x", x, n, incx));
  routine.enqueue([=, alpha = routine.scalar("alpha", alpha)] {
    HostBlas<T>::scal(n, blas_scalar(alpha), x, incx);
  });
}

template <typename T>
void gemm(Routine& routine, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
          const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  a = routine.reads(stored<const T>(transa, {"A", a, m, k, lda}));
  b = routine.reads(stored<const T>(transb, {"B", b, k, n, ldb}));
  c = routine.writes<T>({"C", c, m, n, ldc});
  routine.enqueue([=, transa = to_cblas(transa), transb = to_cblas(transb),
                   alpha = routine.scalar("alpha", alpha), beta = routine.scalar("beta", beta)] {
    HostBlas<T>::gemm(CblasColMajor, transa, transb, m, n, k, blas_scalar(alpha), a, lda, b, ldb,
                      blas_scalar(beta), c, ldc);
  });
}

/// `blas` is the host's symm or hemm.
template <typename T, auto blas>
void symm(Routine& routine, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n,
          const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  a = routine.reads<T>({"A", a, order, order, lda, triangle(uplo)});
  b = routine.reads<T>({"B", b, m, n, ldb});
  c = routine.writes<T>({"C", c, m, n, ldc});
  routine.enqueue([=, side = to_cblas(side), uplo = to_cblas(uplo),
                   alpha = routine.scalar("alpha", alpha), beta = routine.scalar("beta", beta)] {
    blas(CblasColMajor, side, uplo, m, n, blas_scalar(alpha), a, lda, b, ldb, blas_scalar(beta), c,
         ldc);
  });
}

/// A complex update is Hermitian if its beta is real.
template <typename T, typename Beta>
void check_update(cublasOperation_t trans) {
  if (std::is_floating_point_v<T>) return;
  if (std::is_floating_point_v<Beta>) {
    require(trans != CUBLAS_OP_T, "herk and her2k take N or C, not T");
  } else {
    require(trans != CUBLAS_OP_C, "a complex syrk or syr2k takes N or T, not C");
  }
}

/// `blas` is the host's syrk or herk.
template <typename T, typename Factor, auto blas>
void syrk(Routine& routine, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,
          const Factor* alpha, const T* a, int lda, const Factor* beta, T* c, int ldc) {
  check_update<T, Factor>(trans);
  a = routine.reads(stored<const T>(trans, {"A", a, n, k, lda}));
  c = routine.writes<T>({"C", c, n, n, ldc, triangle(uplo)});
  routine.enqueue([=, uplo = to_cblas(uplo), trans = to_cblas(trans),
                   alpha = routine.scalar("alpha", alpha), beta = routine.scalar("beta", beta)] {
    blas(CblasColMajor, uplo, trans, n, k, blas_scalar(alpha), a, lda, blas_scalar(beta), c, ldc);
  });
}

/// `blas` is the host's syr2k or her2k.
template <typename T, typename Beta, auto blas>
void syr2k(Routine& routine, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,
           const T* alpha, const T* a, int lda, const T* b, int ldb, const Beta* beta, T* c,
           int ldc) {
  check_update<T, Beta>(trans);
  a = routine.reads(stored<const T>(trans, {"A", a, n, k, lda}));
  b = routine.reads(stored<const T>(trans, {"B", b, n, k, ldb}));
  c = routine.writes<T>({"C", c, n, n, ldc, triangle(uplo)});
  routine.enqueue([=, uplo = to_cblas(uplo), trans = to_cblas(trans),
                   alpha = routine.scalar("alpha", alpha), beta = routine.scalar("beta", beta)] {
    if constexpr (std::is_floating_point_v<Beta> && !std::is_floating_point_v<T>) {
      // Seen on an H100, though the manual says that these parts are taken to be zero.
      for (std::int64_t i = 0; i < n; ++i) c[i + i * ldc].x += 0 * c[i + i * ldc].y;
    }
    blas(CblasColMajor, uplo, trans, n, k, blas_scalar(alpha), a, lda, b, ldb, blas_scalar(beta), c,
         ldc);
  });
}

/// C may be exactly B, and may not overlap it otherwise.
template <typename T>
void trmm(Routine& routine, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, const T* b,
          int ldb, T* c, int ldc) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  const bool in_place = b == c && ldb == ldc;
  a = routine.reads<T>({"A", a, order, order, lda, triangle(uplo, diag)});
  if (!in_place) b = routine.reads<T>({"B", b, m, n, ldb});
  c = routine.writes<T>({"C", c, m, n, ldc});
  routine.enqueue([=, side = to_cblas(side), uplo = to_cblas(uplo), trans = to_cblas(trans),
                   diag = to_cblas(diag), alpha = routine.scalar("alpha", alpha)] {
    for (std::int64_t j = 0; !in_place && j < n; ++j) std::copy_n(b + j * ldb, m, c + j * ldc);
    HostBlas<T>::trmm(CblasColMajor, side, uplo, trans, diag, m, n, blas_scalar(alpha), a, lda, c,
                      ldc);
  });
}

template <typename T>
void trsm(Routine& routine, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, T* b, int ldb) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  a = routine.reads<T>({"A", a, order, order, lda, triangle(uplo, diag)});
  b = routine.writes<T>({"B", b, m, n, ldb});
  routine.enqueue([=, side = to_cblas(side), uplo = to_cblas(uplo), trans = to_cblas(trans),
                   diag = to_cblas(diag), alpha = routine.scalar("alpha", alpha)] {
    HostBlas<T>::trsm(CblasColMajor, side, uplo, trans, diag, m, n, blas_scalar(alpha), a, lda, b,
                      ldb);
  });
}

template <typename Describe, typename... Arguments>
cublasStatus_t call(std::string_view name, cublasHandle_t handle, Describe describe,
                    Arguments... arguments) {
  return blas_routine(name, handle, [&](Routine& routine) { describe(routine, arguments...); });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define EXPORT_SYMMETRIC(T, Factor, letter, sy)                                                   \
  cublasStatus_t cublas##letter##sy##mm(                                                          \
      cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n,          \
      const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {   \
    return call(__func__, handle, symm<T, HostBlas<T>::sy##mm>, side, uplo, m, n, alpha, a, lda,  \
                b, ldb, beta, c, ldc);                                                            \
  }                                                                                               \
  cublasStatus_t cublas##letter##sy##rk(                                                          \
      cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,        \
      const Factor* alpha, const T* a, int lda, const Factor* beta, T* c, int ldc) {              \
    return call(__func__, handle, syrk<T, Factor, HostBlas<T>::sy##rk>, uplo, trans, n, k, alpha, \
                a, lda, beta, c, ldc);                                                            \
  }                                                                                               \
  cublasStatus_t cublas##letter##sy##r2k(cublasHandle_t handle, cublasFillMode_t uplo,            \
                                         cublasOperation_t trans, int n, int k, const T* alpha,   \
                                         const T* a, int lda, const T* b, int ldb,                \
                                         const Factor* beta, T* c, int ldc) {                     \
    return call(__func__, handle, syr2k<T, Factor, HostBlas<T>::sy##r2k>, uplo, trans, n, k,      \
                alpha, a, lda, b, ldb, beta, c, ldc);                                             \
  }

#define EXPORT_ROUTINES(T, letter)                                                                \
  cublasStatus_t cublas##letter##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x,   \
                                      int incx, T* y, int incy) {                                 \
    return call(__func__, handle, axpy<T>, n, alpha, x, incx, y, incy);                           \
  }                                                                                               \
  cublasStatus_t cublas##letter##scal(cublasHandle_t handle, int n, const T* alpha, T* x,         \
                                      int incx) {                                                 \
    return call(__func__, handle, scal<T>, n, alpha, x, incx);                                    \
  }                                                                                               \
  cublasStatus_t cublas##letter##gemm(cublasHandle_t handle, cublasOperation_t transa,            \
                                      cublasOperation_t transb, int m, int n, int k,              \
                                      const T* alpha, const T* a, int lda, const T* b, int ldb,   \
                                      const T* beta, T* c, int ldc) {                             \
    return call(__func__, handle, gemm<T>, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta,  \
                c, ldc);                                                                          \
  }                                                                                               \
  EXPORT_SYMMETRIC(T, T, letter, sy)                                                              \
  cublasStatus_t cublas##letter##trmm(cublasHandle_t handle, cublasSideMode_t side,               \
                                      cublasFillMode_t uplo, cublasOperation_t trans,             \
                                      cublasDiagType_t diag, int m, int n, const T* alpha,        \
                                      const T* a, int lda, const T* b, int ldb, T* c, int ldc) {  \
    return call(__func__, handle, trmm<T>, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb,  \
                c, ldc);                                                                          \
  }                                                                                               \
  cublasStatus_t cublas##letter##trsm(cublasHandle_t handle, cublasSideMode_t side,               \
                                      cublasFillMode_t uplo, cublasOperation_t trans,             \
                                      cublasDiagType_t diag, int m, int n, const T* alpha,        \
                                      const T* a, int lda, T* b, int ldb) {                       \
    return call(__func__, handle, trsm<T>, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb); \
  }
// NOLINTEND(bugprone-macro-parentheses)

EXPORT_ROUTINES(float, S)
EXPORT_ROUTINES(double, D)
EXPORT_ROUTINES(cuComplex, C)
EXPORT_ROUTINES(cuDoubleComplex, Z)
EXPORT_SYMMETRIC(cuComplex, float, C, he)
EXPORT_SYMMETRIC(cuDoubleComplex, double, Z, he)
