// The counts of operations in LAPACK Working Note 41, appendix C.
#pragma once

#include <algorithm>

#include <furl/tile.hpp>

namespace furl::la::tool::flops {

struct Count {
  double products = 0;
  double sums = 0;

  /// A complex product takes 6 flops and a complex sum 2.
  [[nodiscard]] double total(bool is_complex) const {
    return is_complex ? 6 * products + 2 * sums : products + sums;
  }
  Count operator+(Count other) const { return {products + other.products, sums + other.sums}; }
};

/// A size. In floating point, its powers cannot overflow.
struct Size {
  Size(Index count) : value(static_cast<double>(count)) {}
  operator double() const { return value; }
  double value;
};

inline Count gemm(Size m, Size n, Size k) { return {m * n * k, m * n * k}; }
inline Count herk(Size n, Size k) { return {k * n * (n + 1) / 2, k * n * (n + 1) / 2}; }
inline Count her2k(Size n, Size k) { return {k * n * n, k * n * n + n}; }

/// Also trsm's: a triangle of order `m`, and `n` vectors.
inline Count trmm(Size m, Size n) { return {n * m * (m + 1) / 2, n * m * (m - 1) / 2}; }

inline Count potrf(Size n) { return {n * (n + 1) * (n + 2) / 6, n * (n + 1) * (n - 1) / 6}; }
inline Count potrs(Size n, Size k) { return trmm(n, k) + trmm(n, k); }
inline Count trtri(Size n) { return {n * (n + 1) * (n + 2) / 6, n * (n - 1) * (n - 2) / 6}; }
inline Count lauum(Size n) { return potrf(n); }

inline Count getrf(Size rows, Size columns) {
  const double m = std::max<double>(rows, columns);
  const double n = std::min<double>(rows, columns);
  const double cubic = m * n * n / 2 - n * n * n / 6;
  return {cubic + m * n / 2 - n * n / 2 + 2 * n / 3, cubic - m * n / 2 + n / 6};
}

inline Count getrs(Size n, Size k) { return {k * n * n, k * n * (n - 1)}; }

inline Count getri(Size n) {
  const double shared = 2 * n * n * n / 3 + 5 * n / 6;
  return {shared + n * n / 2, shared - 3 * n * n / 2};
}

inline Count geqrf(Size m, Size n) {
  if (m >= n) {
    const double shared = m * n * n - n * n * n / 3 + n * n / 2;
    return {shared + m * n + 23 * n / 6, shared + 5 * n / 6};
  }
  const double shared = n * m * m - m * m * m / 3 - m * m / 2;
  return {shared + 2 * n * m + 23 * m / 6, shared + n * m + 5 * m / 6};
}

/// `k` reflectors of order `m`, and `n` vectors.
inline Count unmqr(Size m, Size n, Size k) {
  const double cubic = 2 * n * m * k - n * k * k;
  return {cubic + 2 * n * k, cubic + n * k};
}

inline Count ungqr(Size m, Size n, Size k) {
  const double cubic = 2 * m * n * k - (m + n) * k * k + 2 * k * k * k / 3;
  return {cubic + 2 * n * k - k * k - 5 * k / 3, cubic + n * k - m * k + k / 3};
}

}  // namespace furl::la::tool::flops
