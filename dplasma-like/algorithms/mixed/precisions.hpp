// Moves matrices between double and single precision. Scaling by powers of two, which is exact,
// keeps them within the narrower range. All calls are collective.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include "algorithms/auxiliary/columns.hpp"
#include "algorithms/auxiliary/norms.hpp"
#include "kernels/scalars.hpp"

namespace furl::la {

template <Scalar T>
using Single = std::conditional_t<is_real<T>, float, std::complex<float>>;

/// The real and imaginary parts of what counts of column `j`, where `to` says what counts.
template <typename T>
auto reals_in(const Block& block, const Block& to, Index j) {
  T* const column = block.as<T>().data + j * block.ld;
  return reals_of(std::span(column + to.first(j), column + to.end(j)));
}

/// The binary exponent, or 0 for 0.
inline int exponent_of(double size) { return size == 0 ? 0 : std::ilogb(size); }

/// Sets `single` to `a` times `scale`, and returns the infinity norm of `a`, in one pass.
template <Scalar T>
double demote_with_norm(const Structure& structure, const TiledMatrix<T>& a, double scale,
                        TiledMatrix<Single<T>>& single) {
  Tally tally(Norm::infinity, structure, a.m, a.n);
  pair_blocks(structure.part, Op::none, a, single, [&](Block from, const Block& to) {
    from.part = to.part;
    tally.add<T>(from, [&](Index j) {
      const auto wide = reals_in<const T>(from, to, j);
      const auto narrow = reals_in<Single<T>>(to, to, j);
      in_lanes(std::ssize(wide), [=, factor = scale](Index i, Index /*lane*/) {
        narrow[i] = static_cast<float>(wide[i] * factor);
      });
    });
  });
  return tally.result(a.context());
}

struct Demoted {
  double norm;   ///< The infinity norm of the original.
  int exponent;  ///< The original is the copy times 2 to this power.
};

/// Fills `single`, unless an entry of `a` is NaN or too large for it.
template <Scalar T>
std::optional<Demoted> demote(const Structure& structure, const TiledMatrix<T>& a,
                              TiledMatrix<Single<T>>& single) {
  const double norm = demote_with_norm(structure, a, 1, single);
  // Within these, the factors and the corrections are far from the ends of the range.
  if (norm > 0x1p-40 && norm < 0x1p40) return Demoted{norm, 0};
  if (!(norm_of(Norm::max, structure, a) <= std::numeric_limits<float>::max())) return {};
  const int exponent = std::max(exponent_of(norm), std::numeric_limits<double>::min_exponent);
  demote_with_norm(structure, a, std::ldexp(1, -exponent), single);
  return Demoted{norm, exponent};
}

/// Calls `action(column, x, y)` with the same part of each column of `a` and of `b`, as reals.
template <Scalar A, Scalar B, typename F>
void pair_columns(const TiledMatrix<A>& a, TiledMatrix<B>& b, F action) {
  pair_blocks(Part::all, Op::none, a, b, [&](const Block& from, const Block& to) {
    for (Index j = 0; j < to.columns; ++j) {
      action(to.column + j, reals_in<const A>(from, to, j), reals_in<B>(to, to, j));
    }
  });
}

}  // namespace furl::la
