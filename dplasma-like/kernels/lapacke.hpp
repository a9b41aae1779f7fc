// The host's CBLAS and LAPACKE, with the standard's complex types.
#pragma once

#include <complex>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <cblas.h>
#include <lapacke.h>

#include "kernels/vendor.hpp"

/// The routine of that name for entries of type T.
#define FURL_LAPACKE(T, name)                                                        \
  furl::la::vendor::for_precision<T>(LAPACKE_s##name##_work, LAPACKE_d##name##_work, \
                                     LAPACKE_c##name##_work, LAPACKE_z##name##_work)
#define FURL_CBLAS(T, name) \
  furl::la::vendor::for_precision<T>(cblas_s##name, cblas_d##name, cblas_c##name, cblas_z##name)

namespace furl::la {

/// CBLAS takes real scalars by value and complex ones by address.
template <Scalar T>
auto scalar(const T& value) {
  if constexpr (is_real<T>) {
    return value;
  } else {
    return &value;
  }
}

}  // namespace furl::la
