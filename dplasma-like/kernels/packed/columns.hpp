// Products with a single column or row, for the innermost steps of a panel. They are so short that
// a vendor's BLAS would spend as long on its arguments and buffers.
//
// The rows are at least a vector's. The last vector overlaps the one before, and takes the rest.
#pragma once

#include "kernels/packed/vectors.hpp"

namespace furl::la::packed {
namespace {

template <Scalar T>
class Columns {
  using V = Vectors<T>;
  using Vector = typename V::Vector;
  static constexpr Index lanes = V::lanes;

  template <std::size_t Distance, std::size_t... I>
  FURL_VECTOR_STEP Real<T> total(Vector v, std::index_sequence<I...> each_part) {
    if constexpr (Distance == 0) {
      return v[0];
    } else {
      return total<Distance / 2>(v + __builtin_shufflevector(v, v, (I ^ Distance)...), each_part);
    }
  }

  // Zeros in place of the first `count` entries.
  template <std::size_t... I>
  FURL_VECTOR_STEP Vector without_first(Index count, Vector v, std::index_sequence<I...> /*all*/) {
    return Vector{Real<T>(I)...} < static_cast<Real<T>>(count * V::parts) ? Vector{} : v;
  }

  struct Dot {
    Vector real{};
    Vector imaginary{};  // Negated.

    [[gnu::target(FURL_ISA), gnu::always_inline]] void add(Vector a, Vector x) {
      real += a * x;
      if constexpr (!is_real<T>) imaginary += a * V::times_i(x, V::each_part);
    }
  };

  template <Index Count>
  FURL_VECTOR_STEP void some_dots(const T* a, Index ld, const T* x, Index rows, T* results) {
    Dot dots[Count];
    Index i = 0;
    for (; i + lanes <= rows; i += lanes) {
      FURL_UNROLLED for (Index j = 0; j < Count; ++j) {
        dots[j].add(V::load(a + i + j * ld), V::load(x + i));
      }
    }
    const Index last = rows - lanes;
    const Vector rest = without_first(i - last, V::load(x + last), V::each_part);
    FURL_UNROLLED for (Index j = 0; j < Count; ++j) {
      dots[j].add(without_first(i - last, V::load(a + last + j * ld), V::each_part), rest);
      constexpr std::size_t half = lanes * V::parts / 2;
      results[j] = total<half>(dots[j].real, V::each_part);
      if constexpr (!is_real<T>) results[j].imag(-total<half>(dots[j].imaginary, V::each_part));
    }
  }

  // y + a x, for a few vectors of rows from `i` on.
  template <Index Count>
  FURL_VECTOR_STEP void combine(const Tile<const T>& a, const T* x, const T* y, Index i, T* to) {
    Vector sums[Count];
    FURL_UNROLLED for (Index v = 0; v < Count; ++v) sums[v] = V::load(y + i + v * lanes);
    for (Index j = 0; j < a.columns; ++j) {
      FURL_UNROLLED for (Index v = 0; v < Count; ++v) {
        sums[v] += V::times(x[j], V::load(&a(i + v * lanes, j)));
      }
    }
    FURL_UNROLLED for (Index v = 0; v < Count; ++v) V::store(to + v * lanes, sums[v]);
  }

 public:
  FURL_VECTOR_CODE void dots(const Tile<const T>& a, const T* x, T* results) {
    constexpr Index group = 4;
    Index j = 0;
    for (; j + group <= a.columns; j += group) {
      some_dots<group>(&a(0, j), a.ld, x, a.rows, results + j);
    }
    for (; j < a.columns; ++j) some_dots<1>(&a(0, j), a.ld, x, a.rows, results + j);
  }

  FURL_VECTOR_CODE void add_combination(const Tile<const T>& given, const T* x, T* y) {
    constexpr Index group = 4;
    const Tile<const T> a = given;
    T last[lanes];
    combine<1>(a, x, y, a.rows - lanes, last);
    Index i = 0;
    for (; i + group * lanes <= a.rows; i += group * lanes) combine<group>(a, x, y, i, y + i);
    for (; i + lanes < a.rows; i += lanes) combine<1>(a, x, y, i, y + i);
    V::store(y + a.rows - lanes, V::load(last));
  }

  FURL_VECTOR_CODE void add_multiples(const T* x, const T* factors, const Tile<T>& given) {
    const Tile<T> a = given;
    const Index last = a.rows - lanes;
    for (Index j = 0; j < a.columns; ++j) {
      const T factor = factors[j];
      T* const y = &a(0, j);
      const Vector end = V::load(y + last) + V::times(factor, V::load(x + last));
#pragma GCC unroll 4
      for (Index i = 0; i < last; i += lanes) {
        V::store(y + i, V::load(y + i) + V::times(factor, V::load(x + i)));
      }
      V::store(y + last, end);
    }
  }
};

}  // namespace
}  // namespace furl::la::packed
