// The factorisation behind potrf, as unhelpful as the manual allows: a NaN is not reported.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>

#include "math/host_blas.hpp"

namespace fake_gpu {

template <typename T>
class Cholesky {
 public:
  /// An upper triangle, read by rows, is the lower triangle of the transpose, with the same factor.
  Cholesky(CBLAS_UPLO uplo, T* a, int lda)
      : layout_(uplo == CblasLower ? CblasColMajor : CblasRowMajor),
        a_(reinterpret_cast<Value*>(a)),
        lda_(lda) {}

  /// Returns LAPACK's info.
  int factor(int n) const {
    constexpr int block = 64;
    const Value one = 1;
    for (int first = 0; first < n; first += block) {
      const int next = std::min(first + block, n);
      if (const int info = factor_diagonal(first, next); info != 0) return info;
      if (next == n) break;
      HostBlas<T>::trsm(layout_, CblasRight, CblasLower, CblasConjTrans, CblasNonUnit, n - next,
                        block, blas_scalar(one), &at(first, first), lda_, &at(next, first), lda_);
      HostBlas<T>::herk(layout_, CblasLower, CblasNoTrans, n - next, block, -1, &at(next, first),
                        lda_, 1, &at(next, next), lda_);
    }
    return 0;
  }

 private:
  using Value = typename HostBlas<T>::Value;

  static Value conjugate(Value value) {
    if constexpr (std::is_floating_point_v<Value>) {
      return value;
    } else {
      return std::conj(value);
    }
  }

  Value& at(std::ptrdiff_t row, std::ptrdiff_t column) const {
    return layout_ == CblasColMajor ? a_[row + column * lda_] : a_[column + row * lda_];
  }

  int factor_diagonal(int first, int end) const {
    for (int k = first; k < end; ++k) {
      const Real<T> pivot = std::real(at(k, k));
      if (pivot <= 0) return k + 1;
      const Real<T> root = std::sqrt(pivot);
      at(k, k) = root;
      for (int i = k + 1; i < end; ++i) at(i, k) /= root;
      for (int j = k + 1; j < end; ++j) {
        for (int i = j; i < end; ++i) at(i, j) -= at(i, k) * conjugate(at(j, k));
      }
    }
    return 0;
  }

  CBLAS_ORDER layout_;
  Value* a_;
  int lda_;
};

}  // namespace fake_gpu
