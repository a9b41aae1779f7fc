// The four precisions of numerical code.
#pragma once

#include <complex>
#include <concepts>

namespace furl {

template <typename T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double> ||
                 std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// The type of a scalar's real part.
template <Scalar T>
using Real = decltype(std::real(T{}));

}  // namespace furl
