// The cuBLAS routines. Each is a template, exported in four precisions by a macro at the end.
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

/// For real types this is syrk.
template <typename T>
void herk(Routine& routine, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,
          const Real<T>* alpha, const T* a, int lda, const Real<T>* beta, T* c, int ldc) {
  require(std::is_floating_point_v<T> || trans != CUBLAS_OP_T, "herk takes N or C, not T");
  a = routine.reads(stored<const T>(trans, {"A", a, n, k, lda}));
  c = routine.writes<T>({"C", c, n, n, ldc, triangle(uplo)});
  routine.enqueue([=, uplo = to_cblas(uplo), trans = to_cblas(trans),
                   alpha = routine.scalar("alpha", alpha), beta = routine.scalar("beta", beta)] {
    HostBlas<T>::herk(CblasColMajor, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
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
#define EXPORT_ROUTINES(T, letter, rank_k_name)                                                   \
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
  cublasStatus_t cublas##letter##rank_k_name(                                                     \
      cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,        \
      const Real<T>* alpha, const T* a, int lda, const Real<T>* beta, T* c, int ldc) {            \
    return call(__func__, handle, herk<T>, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);       \
  }                                                                                               \
  cublasStatus_t cublas##letter##trsm(cublasHandle_t handle, cublasSideMode_t side,               \
                                      cublasFillMode_t uplo, cublasOperation_t trans,             \
                                      cublasDiagType_t diag, int m, int n, const T* alpha,        \
                                      const T* a, int lda, T* b, int ldb) {                       \
    return call(__func__, handle, trsm<T>, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb); \
  }
// NOLINTEND(bugprone-macro-parentheses)

EXPORT_ROUTINES(float, S, syrk)
EXPORT_ROUTINES(double, D, syrk)
EXPORT_ROUTINES(cuComplex, C, herk)
EXPORT_ROUTINES(cuDoubleComplex, Z, herk)
