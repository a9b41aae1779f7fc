// An argument that is a view into a larger matrix, whose other entries must stay as they are.
#pragma once

#include <catch2/catch.hpp>

#include "support/reference.hpp"

namespace furl::la::test {

/// Equal entries, where NaN equals NaN.
inline bool is_same(const Dense& a, const Dense& b) {
  const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return std::ranges::equal(a.entries, b.entries, [&](Number x, Number y) {
    return same(x.real(), y.real()) && same(x.imag(), y.imag());
  });
}

/// `a`, with `margin` rows and columns of other entries on every side.
inline Dense with_frame(const Dense& a, Index margin) {
  Dense whole(a.rows + 2 * margin, a.columns + 2 * margin);
  std::ranges::fill(whole.entries, -4096);
  for (Index j = 0; j < a.columns; ++j) {
    for (Index i = 0; i < a.rows; ++i) whole(margin + i, margin + j) = a(i, j);
  }
  return whole;
}

template <Scalar T>
class Framed {
 public:
  Framed(const Dense& values, const MatrixSpec& spec, Index margin, Context& context = world())
      : whole_(distribute<T>(with_frame(values, margin), spec, context)),
        view_(whole_.submatrix(margin, margin, values.rows, values.columns)),
        margin_(margin) {}

  TiledMatrix<T>& view() { return view_; }

  /// The view's entries. Also checks the frame.
  [[nodiscard]] Dense values() const {
    const Dense whole(whole_);
    Dense inside = block_of(whole, margin_, margin_, view_.m, view_.n);
    CHECK(is_same(whole, with_frame(inside, margin_)));
    return inside;
  }

 private:
  TiledMatrix<T> whole_;
  TiledMatrix<T> view_;
  Index margin_;
};

}  // namespace furl::la::test
