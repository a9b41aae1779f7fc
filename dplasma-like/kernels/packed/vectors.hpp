// Vectors of real or complex entries, for the instruction set of the file that includes this.
//
// That file defines FURL_ISA, and FURL_VECTOR_BYTES. The instructions are enabled for single
// functions, since a compiler flag would leak them into inline functions that other files share.
#pragma once

#include <cstddef>
#include <utility>

#include "kernels/packed/variant.hpp"
#include "kernels/scalars.hpp"

#define FURL_VECTOR_CODE [[gnu::target(FURL_ISA)]] static
#define FURL_VECTOR_STEP [[gnu::target(FURL_ISA), gnu::always_inline]] static inline
// So that arrays of vectors stay in registers.
#define FURL_UNROLLED _Pragma("GCC unroll 16")

namespace furl::la::packed {
namespace {  // Each instruction set has its own.

template <Scalar T>
struct Vectors {
  using Vector [[gnu::vector_size(FURL_VECTOR_BYTES)]] = Real<T>;
  using Stored [[gnu::vector_size(FURL_VECTOR_BYTES), gnu::aligned(1), gnu::may_alias]] = Real<T>;

  static constexpr Index parts = is_real<T> ? 1 : 2;
  static constexpr Index lanes = FURL_VECTOR_BYTES / sizeof(T);
  static constexpr auto each_part = std::make_index_sequence<lanes * parts>{};

  FURL_VECTOR_STEP Vector load(const T* from) { return *reinterpret_cast<const Stored*>(from); }
  FURL_VECTOR_STEP void store(T* to, Vector value) { *reinterpret_cast<Stored*>(to) = value; }

  // Left to itself, GCC reorders these until it runs out of registers, and copies the sums about.
  FURL_VECTOR_STEP void add_product(Vector& sum, Vector v, Real<T> factor) {
    const Vector factors = factor - Vector{};
    Vector next = sum;
    if constexpr (sizeof(Real<T>) == sizeof(double)) {
      asm volatile("vfmadd231pd %2, %1, %0" : "+v"(next) : "v"(v), "v"(factors));
    } else {
      asm volatile("vfmadd231ps %2, %1, %0" : "+v"(next) : "v"(v), "v"(factors));
    }
    sum = next;
  }

  template <std::size_t... I>
  FURL_VECTOR_STEP Vector times_i(Vector v, std::index_sequence<I...> /*each_part*/) {
    return __builtin_shufflevector(v, v, (I ^ 1)...) * Vector{Real<T>(I % 2 == 0 ? -1 : 1)...};
  }

  FURL_VECTOR_STEP Vector times(T factor, Vector v) {
    if constexpr (is_real<T>) {
      return factor * v;
    } else {
      return factor.real() * v + factor.imag() * times_i(v, each_part);
    }
  }

  /// The entries of one half of `a` and of `b`, in turn.
  template <Index Half, std::size_t... I>
  FURL_VECTOR_STEP Vector zip(Vector a, Vector b, std::index_sequence<I...> /*each_part*/) {
    return __builtin_shufflevector(
        a, b, ((I / parts % 2 * lanes + Half * lanes / 2 + I / parts / 2) * parts + I % parts)...);
  }

  // As many perfect shuffles as an index has bits exchange the two indices.
  FURL_VECTOR_STEP void transpose_square(const T* from, Index from_ld, T* to, Index to_ld) {
    Vector rows[lanes];
    FURL_UNROLLED for (Index i = 0; i < lanes; ++i) rows[i] = load(from + i * from_ld);
    FURL_UNROLLED for (Index done = 1; done < lanes; done *= 2) {
      Vector zipped[lanes];
      FURL_UNROLLED for (Index i = 0; i < lanes / 2; ++i) {
        zipped[2 * i] = zip<0>(rows[i], rows[i + lanes / 2], each_part);
        zipped[2 * i + 1] = zip<1>(rows[i], rows[i + lanes / 2], each_part);
      }
      FURL_UNROLLED for (Index i = 0; i < lanes; ++i) rows[i] = zipped[i];
    }
    FURL_UNROLLED for (Index i = 0; i < lanes; ++i) store(to + i * to_ld, rows[i]);
  }

  FURL_VECTOR_CODE void transpose(const Tile<const T>& source, const Tile<T>& target) {
    const auto [from, to] = std::pair(source, target);
    const Index rows = from.rows / lanes * lanes;
    const Index columns = from.columns / lanes * lanes;
    for (Index j = 0; j < columns; j += lanes) {
      for (Index i = 0; i < rows; i += lanes) {
        transpose_square(&from(i, j), from.ld, &to(j, i), to.ld);
      }
    }
    for (Index j = rows < from.rows ? 0 : columns; j < from.columns; ++j) {
      for (Index i = j < columns ? rows : 0; i < from.rows; ++i) to(j, i) = from(i, j);
    }
  }

  // The columns are too short to repay a call of memcpy.
  FURL_VECTOR_CODE void copy(const Tile<const T>& source, const Tile<T>& target) {
    const auto [from, to] = std::pair(source, target);
    if (from.rows < lanes) {
      for (Index j = 0; j < from.columns; ++j) {
        for (Index i = 0; i < from.rows; ++i) to(i, j) = from(i, j);
      }
      return;
    }
    const Index last = from.rows - lanes;
    for (Index j = 0; j < from.columns; ++j) {
      for (Index i = 0; i < last; i += lanes) store(&to(i, j), load(&from(i, j)));
      store(&to(last, j), load(&from(last, j)));
    }
  }

  /// Copies `bands` pieces of `Height` vectors from each column. The steps lead to the next piece.
  template <Index Height>
  FURL_VECTOR_CODE void copy_bands(const T* from, Steps from_steps, T* to, Steps to_steps,
                                   Index bands, Index columns) {
    // A few columns at a time, from top to bottom, are streams that the processor foresees.
    constexpr Index streams = 8;
    for (Index first = 0; first < columns; first += streams) {
      for (Index band = 0; band < bands; ++band) {
        const T* source = from + first * from_steps.column + band * from_steps.band;
        T* target = to + first * to_steps.column + band * to_steps.band;
        for (Index j = first; j < first + streams && j < columns; ++j) {
          FURL_UNROLLED for (Index i = 0; i < Height * lanes; i += lanes) {
            store(target + i, load(source + i));
          }
          source += from_steps.column;
          target += to_steps.column;
        }
      }
    }
  }

  FURL_VECTOR_CODE void add(const Tile<const T>& source, const Tile<T>& target) {
    const auto [from, to] = std::pair(source, target);
    for (Index j = 0; j < from.columns; ++j) {
      Index i = 0;
      for (; i + lanes <= from.rows; i += lanes) {
        store(&to(i, j), load(&to(i, j)) + load(&from(i, j)));
      }
      for (; i < from.rows; ++i) to(i, j) += from(i, j);
    }
  }
};

}  // namespace
}  // namespace furl::la::packed
