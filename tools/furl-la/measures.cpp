#include "measures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mutex>
#include <span>

#include "kernels/scalars.hpp"
#include "mirror.jdf.hpp"

namespace furl::la::tool {
namespace {

template <Scalar T, typename F>
void for_each_part(const TiledMatrix<T>& a, F visit) {
  a.for_each_local([&](Index i, Index j) {
    const Tile<const T> tile = a.tile(i, j);
    for (Index column = 0; column < tile.columns; ++column) {
      for (Index row = 0; row < tile.rows; ++row) {
        visit(std::real(tile(row, column)));
        if (!is_real<T>) visit(std::imag(tile(row, column)));
      }
    }
  });
}

// A matrix that was assembled in floating point is symmetric only up to rounding, and Cholesky
// itself perturbs entry (i, j) by some eps sqrt(a_ii a_jj), which is `scale`.
template <Scalar T>
bool mirrors(T used, T other, double scale) {
  constexpr double tolerance = 16 * std::numeric_limits<Real<T>>::epsilon();
  return used == conjugate(other) || is_nan(used) ||
         std::abs(used - conjugate(other)) <= tolerance * std::fmax(scale, std::abs(used));
}

// Collective.
template <Scalar T>
std::string describe_entry(const TiledMatrix<T>& a, Index row, Index column) {
  std::array<T, 1> value{};
  const Index i = row / a.mb;
  const Index j = column / a.nb;
  if (a.is_local(i, j)) value[0] = a.tile(i, j)(row % a.mb, column % a.nb);
  a.context().broadcast(std::as_writable_bytes(std::span(value)), a.rank_of(i, j));
  return fmt::format("A({}, {}) = {}{}", row + 1, column + 1, std::real(value[0]),
                     is_real<T> ? "" : fmt::format("{:+}i", std::imag(value[0])));
}

}  // namespace

template <Scalar T>
std::vector<double> absolute_diagonal(const TiledMatrix<T>& a) {
  std::vector<double> diagonal(a.n);
  for (Index k = 0; k < a.nt; ++k) {
    if (!a.is_local(k, k)) continue;
    const Tile<const T> tile = a.tile(k, k);
    for (Index i = 0; i < tile.rows; ++i) diagonal[k * a.nb + i] = std::abs(tile(i, i));
  }
  a.context().all_reduce(diagonal, Reduction::sum);
  return diagonal;
}

template <Scalar T>
double frobenius_norm(const TiledMatrix<T>& a) {
  // Unscaled squares would overflow or vanish long before the norm does.
  double scale = std::numeric_limits<double>::min();
  for_each_part(a, [&](double part) {
    if (std::isfinite(part)) scale = std::max(scale, std::abs(part));
  });
  a.context().all_reduce(std::span(&scale, 1), Reduction::max);
  double squares = 0;
  for_each_part(a, [&](double part) { squares += (part / scale) * (part / scale); });
  a.context().all_reduce(std::span(&squares, 1), Reduction::sum);
  return scale * std::sqrt(std::abs(squares));
}

template <Scalar T>
std::optional<std::string> find_asymmetry(Uplo uplo, const TiledMatrix<T>& a) {
  std::vector<double> roots = absolute_diagonal(a);
  for (double& root : roots) root = std::sqrt(root);
  const Index none = a.n * a.n;
  Index first = none;  // Counted down the columns of the lower triangle. Guarded by `mutex`.
  std::mutex mutex;
  const VisitMirrored<T> compare = [&](Index i, Index j, Tile<const T> low, Tile<const T> up) {
    for (Index c = 0; c < low.columns; ++c) {
      for (Index r = i == j ? c : 0; r < low.rows; ++r) {
        const Index row = i * a.nb + r;
        const Index column = j * a.nb + c;
        const bool lower = uplo == Uplo::lower;
        if (mirrors(lower ? low(r, c) : up(c, r), lower ? up(c, r) : low(r, c),
                    roots[row] * roots[column])) {
          continue;
        }
        const std::lock_guard lock(mutex);
        first = std::min(first, row + column * a.n);
        return;
      }
    }
  };
  a.context().run(MirrorGraph<T>(a, compare));
  a.context().all_reduce(std::span(&first, 1), Reduction::min);
  if (first == none) return std::nullopt;
  const Index row = first % a.n;
  const Index column = first / a.n;
  const std::string entry = describe_entry(a, row, column);
  return entry + (row == column ? " is not real" : " but " + describe_entry(a, column, row));
}

#define FURL_INSTANTIATE(T)                                              \
  template std::vector<double> absolute_diagonal(const TiledMatrix<T>&); \
  template double frobenius_norm(const TiledMatrix<T>&);                 \
  template std::optional<std::string> find_asymmetry(Uplo, const TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la::tool
