#include "asymmetry.hpp"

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

// A matrix that was assembled in floating point is symmetric only up to rounding, and Cholesky
// itself perturbs entry (i, j) by some eps sqrt(a_ii a_jj), which is `scale`.
template <Scalar T>
bool mirrors(Symmetry symmetry, T used, T other, double scale) {
  if (symmetry == Symmetry::hermitian) other = conjugate(other);
  constexpr double tolerance = 16 * std::numeric_limits<Real<T>>::epsilon();
  return used == other || is_nan(used) ||
         std::abs(used - other) <= tolerance * std::fmax(scale, std::abs(used));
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

template <Scalar T>
std::optional<std::string> find(Uplo uplo, Symmetry symmetry, const TiledMatrix<T>& a,
                                std::vector<double> roots) {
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
        if (mirrors(symmetry, lower ? low(r, c) : up(c, r), lower ? up(c, r) : low(r, c),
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

}  // namespace

std::optional<std::string> find_asymmetry(const View& a) {
  const auto search = [&](auto& stored) {
    return find(uplo_of(a.part), *a.symmetry, stored, absolute_diagonal(a));
  };
  return typed(search, a);
}

}  // namespace furl::la::tool
