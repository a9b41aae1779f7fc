// The host's BLAS and cuBLAS's enumerations, in forms that templates over the scalar type can use.
#pragma once

#include <cblas.h>
#include <cublas_v2.h>

#include <complex>
#include <type_traits>

#include "core/region.hpp"
#include "core/report.hpp"

namespace fake_gpu {

template <typename T>
struct HostBlas;

#define HOST_BLAS(Type, RealType, ValueType, letter, he)   \
  template <>                                              \
  struct HostBlas<Type> {                                  \
    using Real = RealType;                                 \
    using Value = ValueType;                               \
    static constexpr auto axpy = cblas_##letter##axpy;     \
    static constexpr auto scal = cblas_##letter##scal;     \
    static constexpr auto gemm = cblas_##letter##gemm;     \
    static constexpr auto symm = cblas_##letter##symm;     \
    static constexpr auto syrk = cblas_##letter##syrk;     \
    static constexpr auto syr2k = cblas_##letter##syr2k;   \
    static constexpr auto trmm = cblas_##letter##trmm;     \
    static constexpr auto trsm = cblas_##letter##trsm;     \
    static constexpr auto hemm = cblas_##letter##he##mm;   \
    static constexpr auto herk = cblas_##letter##he##rk;   \
    static constexpr auto her2k = cblas_##letter##he##r2k; \
  }

HOST_BLAS(float, float, float, s, sy);
HOST_BLAS(double, double, double, d, sy);
HOST_BLAS(cuComplex, float, std::complex<float>, c, he);
HOST_BLAS(cuDoubleComplex, double, std::complex<double>, z, he);

template <typename T>
using Real = typename HostBlas<T>::Real;

/// CBLAS takes a real scalar by value and a complex one by address.
template <typename T>
auto blas_scalar(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return &value;
  }
}

// Each of these refuses the call for a value that is not allowed.

inline CBLAS_TRANSPOSE to_cblas(cublasOperation_t operation) {
  if (operation == CUBLAS_OP_N) return CblasNoTrans;
  require(operation == CUBLAS_OP_T || operation == CUBLAS_OP_C, "an operation is not N, T or C");
  return operation == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}

inline CBLAS_UPLO to_cblas(cublasFillMode_t uplo) {
  require(uplo == CUBLAS_FILL_MODE_LOWER || uplo == CUBLAS_FILL_MODE_UPPER,
          "uplo is neither lower nor upper");
  return uplo == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper;
}

inline CBLAS_SIDE to_cblas(cublasSideMode_t side) {
  require(side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT, "side is neither left nor right");
  return side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight;
}

inline CBLAS_DIAG to_cblas(cublasDiagType_t diag) {
  require(diag == CUBLAS_DIAG_UNIT || diag == CUBLAS_DIAG_NON_UNIT, "diag has no known value");
  return diag == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit;
}

inline Shape triangle(cublasFillMode_t uplo, cublasDiagType_t diag = CUBLAS_DIAG_NON_UNIT) {
  const bool lower = to_cblas(uplo) == CblasLower;
  if (diag == CUBLAS_DIAG_UNIT) return lower ? Shape::strictly_lower : Shape::strictly_upper;
  return lower ? Shape::lower : Shape::upper;
}

}  // namespace fake_gpu
