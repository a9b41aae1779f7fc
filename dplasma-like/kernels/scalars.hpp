// What code needs in order to be written once for real and complex entries.
#pragma once

#include <cmath>
#include <complex>

#include <furl/scalar.hpp>

/// For explicit instantiations, which the language gives no other way to repeat.
#define FURL_FOR_EACH_SCALAR(MACRO) \
  MACRO(float) MACRO(double) MACRO(std::complex<float>) MACRO(std::complex<double>)

namespace furl::la {

template <Scalar T>
constexpr bool is_real = std::same_as<T, Real<T>>;

/// Unlike std::conj, it leaves a real number real.
template <Scalar T>
T conjugate(T value) {
  if constexpr (is_real<T>) {
    return value;
  } else {
    return std::conj(value);
  }
}

/// A real T drops the imaginary part.
template <Scalar T>
T from_parts(double real, double imaginary) {
  if constexpr (is_real<T>) {
    return static_cast<T>(real);
  } else {
    return {static_cast<Real<T>>(real), static_cast<Real<T>>(imaginary)};
  }
}

template <Scalar T>
bool is_nan(T value) {
  return std::isnan(std::real(value)) || std::isnan(std::imag(value));
}

}  // namespace furl::la
