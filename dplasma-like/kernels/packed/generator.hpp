// Makes a Variant from its parameters, for the instruction set of vectors.hpp.
#pragma once

#include <algorithm>
#include <string>

#include "kernels/packed/columns.hpp"
#include "kernels/packed/variant.hpp"
#include "kernels/packed/vectors.hpp"

namespace furl::la::packed {
namespace {

struct Design {
  Index vectors;   ///< In a column of a patch.
  Index sums;      ///< For each of those. A complex column takes two.
  Index unrolled;  ///< Steps of the depth in a row.
  Index ahead;     ///< How many steps early the first factor is fetched into L1, if at all.
};

constexpr Index line_bytes = 64;

// A complex product is a real one in which the two parts of the second factor count as columns.
// The sums are walked by folds, since GCC may leave an array in memory if a loop indexes it.
template <Scalar T, Design D, Index Height, Factors F>
class Product {
  using V = Vectors<T>;
  using Vector = typename V::Vector;
  static constexpr Index columns = D.sums / V::parts;
  static constexpr Index band_rows = D.vectors * V::lanes;
  static constexpr Index line_entries = line_bytes / sizeof(T);
  static constexpr Index lines = (Height * V::lanes + line_entries - 1) / line_entries;
  static constexpr auto each_sum = std::make_index_sequence<D.sums * Height>{};
  static constexpr auto each_result = std::make_index_sequence<columns * Height>{};

  struct Sums {
    Vector of[D.sums * Height];
  };

  struct Cursor {
    const T* a;
    Index a_ld;
    const T* b;
    Index b_ld;
    Index b_columns;
    Fetch next_a;
    Fetch next_b;
  };

  template <Index Sum>
  FURL_VECTOR_STEP Real<T> factor(const Cursor& at) {
    constexpr Index j = Sum / V::parts;
    const bool is_there = F != Factors::tile_by_tile || j < at.b_columns;
    const T* const entry = at.b + (F == Factors::band_by_band ? j : (is_there ? j : 0) * at.b_ld);
    return reinterpret_cast<const Real<T>*>(entry)[Sum % V::parts];
  }

  template <std::size_t... I>
  FURL_VECTOR_STEP void add_step(Cursor& at, Sums& sums, std::index_sequence<I...> /*each_sum*/) {
    (V::add_product(sums.of[I], V::load(at.a + I % Height * V::lanes), factor<I / Height>(at)),
     ...);
    if (D.ahead > 0) fetch_vectors(at.a + D.ahead * band_rows);
    at.a += F == Factors::tile_by_tile ? at.a_ld : band_rows;
    at.b += F == Factors::band_by_band ? band_rows : 1;
  }

  FURL_VECTOR_STEP void fetch(Fetch& next) {
    __builtin_prefetch(next.from, 0, 2);
    next.from += next.step_bytes;
  }

  FURL_VECTOR_STEP void add_period(Cursor& at, Sums& sums) {
    fetch(at.next_a);
    fetch(at.next_b);
#pragma GCC unroll 1
    for (Index step = 0; step < fetch_period; step += D.unrolled) {
      FURL_UNROLLED for (Index i = 0; i < D.unrolled; ++i) add_step(at, sums, each_sum);
    }
  }

  template <Index I, Index J>
  FURL_VECTOR_STEP Vector product(const Sums& sums, Real<T> sign) {
    if constexpr (is_real<T>) {
      return sums.of[J * Height + I];
    } else {
      return sums.of[2 * J * Height + I] +
             sign * V::times_i(sums.of[(2 * J + 1) * Height + I], V::each_part);
    }
  }

  enum class Kept { nothing, all, a_multiple };

  template <Kept K>
  FURL_VECTOR_STEP void write(T alpha, Vector product, T beta, T* c) {
    Vector result = V::times(alpha, product);
    if (K == Kept::all) result += V::load(c);
    if (K == Kept::a_multiple) result += V::times(beta, V::load(c));
    V::store(c, result);
  }

  // The patch is a copy, which the stores cannot change.
  template <Kept K, std::size_t... I>
  FURL_VECTOR_STEP void finish(Patch<T> patch, const Sums& sums,
                               std::index_sequence<I...> /*each_result*/) {
    const Real<T> sign = patch.conjugates_b ? -1 : 1;
    (write<K>(patch.alpha, product<I % Height, I / Height>(sums, sign), patch.beta,
              patch.c + I % Height * V::lanes + I / Height * patch.c_ld),
     ...);
  }

  FURL_VECTOR_STEP void fetch_vectors(const T* first) {
    FURL_UNROLLED for (Index i = 0; i < Height * V::lanes; i += line_entries) {
      __builtin_prefetch(first + i);
    }
  }

 public:
  FURL_VECTOR_CODE void multiply(const Patch<T>& patch) {
    Sums sums{};
    Cursor at{patch.a,         patch.a_ld,   patch.b,     patch.b_ld,
              patch.b_columns, patch.next_a, patch.next_b};
    const Index periods = patch.depth / fetch_period;
    Index left = periods;
    // The result comes from memory. Many lines at once would stall the loads of the factors.
    const T* column = patch.wanted;
    if (periods >= columns * lines) {
#pragma GCC unroll 1
      for (Index j = 0; j < columns; ++j, column += patch.wanted_ld, left -= lines) {
        __builtin_prefetch(column + Height * V::lanes - 1);
#pragma GCC unroll 1
        for (Index line = 0; line < lines; ++line) {
          __builtin_prefetch(column + line * line_entries);
          add_period(at, sums);
        }
      }
    } else {
      const Index fetched = columns < left ? columns : left;
#pragma GCC unroll 1
      for (Index j = 0; j < fetched; ++j, column += patch.wanted_ld, --left) {
        fetch_vectors(column);
        add_period(at, sums);
      }
    }
    for (; left > 0; --left) add_period(at, sums);
#pragma GCC unroll 1
    for (Index step = periods * fetch_period; step < patch.depth; ++step) {
      add_step(at, sums, each_sum);
    }
    if (patch.beta == T{1}) return finish<Kept::all>(patch, sums, each_result);
    if (patch.beta == T{}) return finish<Kept::nothing>(patch, sums, each_result);
    finish<Kept::a_multiple>(patch, sums, each_result);
  }
};

template <Scalar T, Index Height, Index Width, Index Sign>
struct Solver : Vectors<T> {
  using V = Vectors<T>;
  static constexpr Index band_rows = Height * V::lanes;

  // A vector of rows at a time, which leaves registers for every design. The processor overlaps
  // their chains.
  FURL_VECTOR_CODE void substitute(T* columns, Index count, const T* factors) {
    constexpr Index step = Sign * band_rows;
    for (T* rows = columns; rows < columns + band_rows; rows += V::lanes) {
      typename V::Vector solved[Width];
      FURL_UNROLLED for (Index j = 0; j < Width; ++j) {
        if (j == count) break;
        auto rest = V::load(rows + j * step);
        FURL_UNROLLED for (Index p = 0; p < j; ++p) {
          rest -= V::times(factors[p * step + j * Sign], solved[p]);
        }
        solved[j] = V::times(factors[j * step + j * Sign], rest);
        V::store(rows + j * step, solved[j]);
      }
    }
  }
};

// The lower patches are only for the edges, so all designs of a shape share theirs.
template <Scalar T, Design D, Factors F, std::size_t... Lower>
typename Variant<T>::ByHeight products(std::index_sequence<Lower...> /*heights*/) {
  constexpr Design plain{D.vectors, D.sums, 1, 0};
  constexpr Design tallest = F == Factors::tile_by_tile ? plain : D;
  return {Product<T, plain, Lower + 1, F>::multiply...,
          Product<T, tallest, D.vectors, F>::multiply};
}

template <Scalar T, Design D>
Variant<T> generate(const std::string& isa) {
  using V = Vectors<T>;
  constexpr Index band_rows = D.vectors * V::lanes;
  constexpr Index columns = D.sums / V::parts;
  static_assert(band_rows % columns == 0 && fetch_period % D.unrolled == 0);
  constexpr auto lower = std::make_index_sequence<D.vectors - 1>{};
  using std::to_string;
  return {.name = isa + "-" + to_string(band_rows) + "x" + to_string(columns) + "-unroll" +
                  to_string(D.unrolled) + "-ahead" + to_string(D.ahead),
          .lanes = V::lanes,
          .band_rows = band_rows,
          .patch_columns = columns,
          .multiply = {products<T, D, Factors::band_by_band>(lower),
                       products<T, D, Factors::band_by_tile>(lower),
                       products<T, D, Factors::tile_by_tile>(lower)},
          .substitute_forwards = Solver<T, D.vectors, columns, 1>::substitute,
          .substitute_backwards = Solver<T, D.vectors, columns, -1>::substitute,
          .copy = V::copy,
          .add = V::add,
          .transpose = V::transpose,
          .copy_bands = V::template copy_bands<D.vectors>,
          .dots = Columns<T>::dots,
          .add_combination = Columns<T>::add_combination,
          .add_multiples = Columns<T>::add_multiples};
}

}  // namespace
}  // namespace furl::la::packed
